# Takahagi and Shinnou: two BERTs, each as classifier and as proposer. It needs a GPU.
# Put Stockmark's BERT in models/stockmark, and set IIKAE_NEOLOGD to NEologd's folder.
name: paper1

corpus:
  path: data/ldcc-20140209.tar.gz  # livedoor, downloaded if it is not there

split: {train: 30, validation: 30, test: 30}

overlap:
  models: [tohoku-nlp/bert-base-japanese, models/stockmark]
  words: 100
  window: 512

augment:
  total: 100
  arms:
    none: {method: none}
    tohoku: {method: cross-bert, models: [tohoku-nlp/bert-base-japanese], window: 512}
    stockmark: {method: cross-bert, models: [models/stockmark], window: 512}

train:
  seeds: [0, 1, 2, 3, 4]
  classifiers:
    tohoku: {recipe: paper-sgd, model: tohoku-nlp/bert-base-japanese}
    stockmark: {recipe: paper-sgd, model: models/stockmark}

wandb:
  project: iikae

# Takahagi and Shinnou's size study: 540 other training articles, and paper1's test set.
# Put Stockmark's BERT in models/stockmark, and set IIKAE_NEOLOGD to NEologd's folder.
name: paper1-size

corpus:
  path: data/ldcc-20140209.tar.gz  # livedoor, downloaded if it is not there

split: {train: 60, validation: 30, test: 30, skip: 30}

overlap:
  models: []

augment:
  total: 200
  arms:
    none: {method: none}
    stockmark: {method: cross-bert, models: [models/stockmark], window: 512}

train:
  seeds: [0, 1, 2, 3, 4]
  classifiers:
    tohoku: {recipe: paper-sgd, model: tohoku-nlp/bert-base-japanese}

wandb:
  project: iikae

# Takahagi and Shinnou's protocol with multilingual models, cut down to two CPU cores.
name: livedoor-cpu

corpus:
  path: data/ldcc-20140209.tar.gz  # livedoor, downloaded if it is not there

split: {train: 30, validation: 30, test: 30}

overlap:
  models: [FacebookAI/xlm-roberta-base, google-bert/bert-base-multilingual-cased]
  words: 100

augment:
  total: 100
  arms:
    none: {method: none}
    xlm-r: {method: cross-bert, models: [FacebookAI/xlm-roberta-base]}
    mbert: {method: cross-bert, models: [google-bert/bert-base-multilingual-cased]}

train:
  seeds: [0, 1, 2]
  classifiers:
    xlm-r:
      recipe: finetune
      model: FacebookAI/xlm-roberta-base
      # The model's first layers read whole articles, and the top one of them trains.
      depth: 4
      layers: 1
      windows: 1
      epochs: 1
      dropout: 0

wandb:
  project: iikae

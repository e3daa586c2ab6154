# A verdict and a classifier for a corpus of your own, in minutes on a CPU.
name: own-data

corpus:
  path: data/corpus.csv

split:
  scheme: auto  # cross-validation for a small corpus, one test set for a large one

overlap:
  models: []

augment:
  variants: 2  # a training text
  arms:
    none: {method: none}
    copy: {method: copy}  # the same extra steps, with no new words
    contextual: {method: contextual}

train:
  seeds: [0]  # the folds already vary the training
  classifiers:
    auto: {recipe: auto, tune: false}  # tuning adds a point or two, and half a minute a training
    # With a GPU, try next:
    # tohoku: {recipe: finetune, model: tohoku-nlp/bert-base-japanese-v3}

wandb:
  project: iikae

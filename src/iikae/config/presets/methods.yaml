# Every method that runs on the default models, at 30 and 8 texts a class, with a cheap recipe.
# WordNet and fastText's vectors (over 1 GB) are downloaded, unless the arms name their files.
name: methods

corpus:
  path: data/sample.csv

split:
  train: 30
  validation: 20
  test: 70
  repeats: 5  # training sets
  sizes: [8]

overlap:
  models: []

augment:
  variants: 2  # a training text
  arms:
    none: {method: none}
    copy: {method: copy}
    contextual: {method: contextual}
    cross-bert: {method: cross-bert}
    masked: {method: masked}
    unmasked: {method: unmasked}
    wordnet: {method: wordnet}
    vectors: {method: vectors}
    eda: {method: eda}

train:
  seeds: [0]  # the training sets already vary
  classifiers:
    probe: {recipe: probe}

wandb:
  project: iikae

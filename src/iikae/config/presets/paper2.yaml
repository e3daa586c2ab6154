# Arita and Matsui: does a sentence of a Diet answer belong in its summary? It needs a GPU.
# Fetch the minutes with: iikae diet --meeting-id 120105261X02720200610 -o data/diet.csv
# Cinnamon's ELECTRA splits words with NEologd: set IIKAE_NEOLOGD to that dictionary's folder.
name: paper2

corpus:
  path: data/diet.csv
  diet_labels: budget-2020  # model-labelled; a sheet with labels of its own keeps them

split: {scheme: fractions, validation: 0.2, test: 0.3}  # the paper gives no sizes

overlap:
  models: []

augment:
  variants: 15  # five places, three synonyms each
  top_up: false  # the paper adds no copies
  arms:
    none: {method: none}
    wordnet:
      method: wordnet
      places: 5
      synonyms: 3
      inflect: false
      vocabulary: tohoku-nlp/bert-base-japanese-whole-word-masking
    vectors:  # fastText's official vectors; name the paper's, by Hironsan, with `vectors`
      method: vectors
      places: 5
      synonyms: 3
      inflect: false
      vocabulary: tohoku-nlp/bert-base-japanese-whole-word-masking
    unmasked:
      method: unmasked
      models: [tohoku-nlp/bert-base-japanese-whole-word-masking]
      places: 5
      synonyms: 3
      window: 512
    masked:
      method: masked
      models: [tohoku-nlp/bert-base-japanese-whole-word-masking]
      places: 5
      synonyms: 3
      window: 512
    electra:
      method: electra
      models: [Cinnamon/electra-small-japanese-generator]
      places: 5
      synonyms: 3
      window: 512
      vocabulary: tohoku-nlp/bert-base-japanese-whole-word-masking

train:
  seeds: [0, 1, 2]
  classifiers:
    electra: {recipe: paper-last-layer, model: Cinnamon/electra-small-japanese-discriminator}

wandb:
  project: iikae

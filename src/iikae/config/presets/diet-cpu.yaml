# Arita and Matsui's experiment with multilingual models, cross-validated on two CPU cores.
# Fetch the minutes with: iikae diet --meeting-id 120105261X02720200610 -o data/diet.csv
name: diet-cpu

corpus:
  path: data/diet.csv
  diet_labels: budget-2020  # model-labelled; a sheet with labels of its own keeps them

split: {scheme: cross-validation, folds: 3, repeats: 1}

overlap:
  models: []

augment:
  variants: 15  # five places, three synonyms each
  arms:  # the masked LM is XLM-R, each method's default
    none: {method: none}
    copy: {method: copy}  # the same extra steps, with no new words
    wordnet: {method: wordnet, places: 5, synonyms: 3, inflect: false}
    vectors: {method: vectors, places: 5, synonyms: 3, inflect: false}
    unmasked: {method: unmasked, places: 5, synonyms: 3, window: 32}
    masked: {method: masked, places: 5, synonyms: 3, window: 32}
    contextual: {method: contextual}

train:
  seeds: [0]  # the folds already vary the training
  classifiers:
    minilm:
      recipe: paper-last-layer
      model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
      epochs: 8

wandb:
  project: iikae

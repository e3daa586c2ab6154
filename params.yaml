# A quick experiment on the sample corpus. `iikae preset --help` lists the other presets.
name: sample

corpus:
  path: data/sample.csv

split:
  scheme: hash  # a text keeps its side as the corpus grows
  validation: 0.25
  test: 0.5

overlap:
  models:
    - FacebookAI/xlm-roberta-base
    - distilbert/distilbert-base-multilingual-cased
  words: 100

augment:
  variants: 2  # a training text
  arms:
    none: {method: none}
    copy: {method: copy}  # the same extra steps, with no new words
    cross-bert: {method: cross-bert, models: [FacebookAI/xlm-roberta-base]}
    contextual: {method: contextual}

train:
  seeds: [0, 1, 2]
  classifiers:
    # A Japanese-only model to try next: tohoku-nlp/bert-base-japanese-v3
    minilm:
      recipe: finetune
      model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
      # Cut down to train twelve times in two minutes. Without these four lines it is more thorough.
      depth: 10
      layers: 4
      epochs: 2
      learning_rate: 1.5e-4

wandb:
  project: iikae

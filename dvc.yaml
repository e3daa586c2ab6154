stages:
  # Hashes iikae's code, wherever it is installed, and every model and file that the parameters
  # name. The other stages run again only when that output changes.
  check:
    cmd: iikae step check
    always_changed: true
    outs:
      - stages/check.json

  corpus:
    cmd: iikae step corpus
    deps:
      - stages/check.json
      - ${corpus.path}
    params:
      - corpus
      - split
    outs:
      - stages/corpus.json

  overlap:
    cmd: iikae step overlap
    deps:
      - stages/check.json
      - stages/corpus.json
    params:
      - overlap
      - train.classifiers
    outs:
      - stages/overlap.json

  augment:
    cmd: iikae step augment
    deps:
      - stages/check.json
      - stages/corpus.json
    params:
      - augment
      - train.classifiers
    outs:
      - stages/augment.json

  train:
    cmd: iikae step train
    deps:
      - stages/check.json
      - stages/corpus.json
      - stages/augment.json
    params:
      - augment
      - train
    outs:
      - stages/train.json
      - stages/classifier

  # `persist` keeps the earlier results whole if this stage fails.
  report:
    cmd: iikae step report
    deps:
      - stages/check.json
      - stages/corpus.json
      - stages/overlap.json
      - stages/augment.json
      - stages/train.json
      - stages/classifier
    params:
      - params.yaml:
    outs:
      - results/classifier:
          persist: true
      - results/report.html:
          persist: true
      - results/plots:
          cache: false
          persist: true
    metrics:
      - results/metrics.json:
          cache: false
          persist: true

plots:
  - results/plots/accuracy.csv:
      template: bar_horizontal
      x: accuracy
      y: cell
      title: Test accuracy
  - results/plots/gains.csv:
      template: bar_horizontal
      x: gain
      y: comparison
      title: Gain over a control
  - results/plots/epochs.csv:
      template: linear
      x: epoch
      y: validation_accuracy
      title: Validation accuracy by epoch
  - results/plots/sizes.csv:
      template: linear
      x: texts_a_class
      y: accuracy
      title: Test accuracy by training texts a class
  - results/plots/overlap.csv:
      template: bar_horizontal
      x: count
      y: bar
      title: Matches between two models' top five
  - results/plots/confusion.csv:
      template: confusion
      x: predicted
      y: actual
      title: The winner's confusion matrix

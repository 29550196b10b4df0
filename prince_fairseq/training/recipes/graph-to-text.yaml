# The graph-to-text paper's settings, and its best input form. `prince train --show-recipe default` explains each.
fine_tuning:
  epochs: 50
  patience: 10
  batch: 32
  lr: 1.65e-4
  decay: false
  input_format: {order: dfs, plan: order-text, lexicalize: tagged}
  fairseq: --optimizer prince_lamb --weight-decay 0.01 --clip-norm 0.1 --dropout 0.1 --label-smoothing 0.1

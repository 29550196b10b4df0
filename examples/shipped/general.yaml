# The recipe of `--model general`; general.sh runs it. `prince train --show-recipe default` explains each setting.
fine_tuning:
  updates: 1000
  epochs: 1
  fit_to_epochs: true
  batch: 16
  max_batch: 16
  adapter_lr: 1.5e-3
  warmup: 30
  save_every: 0.25
  metric: last
  input_format: {order: dfs, lexicalize: tagged, header_units: true}
  # In one epoch nothing is learned by heart, so there is no dropout.
  fairseq: >-
    --optimizer adam --adam-betas (0.9,0.98) --adam-eps 1e-6 --weight-decay 0.01 --clip-norm 1 --dropout 0
    --attention-dropout 0 --activation-dropout 0

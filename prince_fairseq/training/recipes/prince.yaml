# The PRINCE paper's settings. `prince train --show-recipe default` explains each.
pre_training:
  updates: 125000    # This, the warm-up, eps, clipping and attention dropout are from the authors' README.
  batch: 16384       # Tokens: the paper's 8 GPUs, with that README's 2,048 each. Its own command has 4 GPUs.
  max_batch: 2048
  lr: 3.0e-5
  warmup: 500
  save_every: 5000
  metric: loss
  fairseq: >-
    --optimizer adam --adam-betas (0.9,0.98) --adam-eps 1e-6 --weight-decay 0.01 --clip-norm 0.1 --dropout 0.1
    --attention-dropout 0.1

fine_tuning:         # The paper is silent here. The optimizer is as above, and the rest is our choice.
  updates: 20000
  batch: 32
  lr: 3.0e-5
  warmup: 500
  fairseq: >-
    --optimizer adam --adam-betas (0.9,0.98) --adam-eps 1e-6 --weight-decay 0.01 --clip-norm 0.1 --dropout 0.1
    --label-smoothing 0.1

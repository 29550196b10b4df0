# A quicker copy of the fine-tuned model that --from names. `prince train --show-recipe default` explains each setting.
fine_tuning:
  student_layers: 3
  updates: 600
  epochs: 30
  fit_to_epochs: true
  batch: 24
  lr: 2.0e-4
  warmup: 0.05
  save_every: 0.25
  metric: last
  fairseq: >-
    --optimizer adam --adam-betas (0.9,0.98) --adam-eps 1e-6 --weight-decay 0.01 --clip-norm 0.1 --dropout 0
    --label-smoothing 0.1 --save-interval 100000 --validate-interval 100000 --max-valid-steps 1 --freeze-encoder

# For a few hundred rows of your own. Change a copy and give it as --recipe FILE, or change one setting with --set.
fine_tuning:
  updates: 300       # The most; 0 is no limit.
  epochs: 30         # Likewise.
  fit_to_epochs: true # If those end first, the schedule of the rate and of the saves ends with them.
  batch: 16          # Examples in an update, whatever the number of devices.
  max_batch: 16      # The most examples on a device at a time.
  lr: 1.0e-4
  adapter_lr: 1.0e-3 # In place of lr, under --adapter.
  warmup: 0.1        # Updates; or, below 1, a share of them.
  decay: true        # Down to zero at the last update. If false, the rate is constant.
  save_every: 0.25   # Updates between validating and saving; or, below 1, a share of them; 0 is never.
  metric: bleu       # What chooses the checkpoint: bleu, loss, or last.
  patience: 0        # Validations without a better score, before stopping; 0 is no limit.
  average: 1         # How many of the best checkpoints to average.
  student_layers: 0  # If not 0, the decoder keeps so many layers, and learns the texts that the whole model writes.
  input_format: {}   # Defaults for prepare's flags, such as {order: dfs}.
  # An epoch of so few rows takes less time than saving after it.
  fairseq: >-
    --optimizer adam --adam-betas (0.9,0.98) --adam-eps 1e-6 --weight-decay 0.01 --clip-norm 0.1 --dropout 0.1
    --label-smoothing 0.1 --save-interval 100000 --validate-interval 100000

pre_training:
  updates: 1000
  epochs: 1
  fit_to_epochs: true
  batch: 2048        # Here tokens, and not examples.
  max_batch: 2048
  lr: 3.0e-5
  warmup: 10
  save_every: 100
  metric: loss
  fairseq: >-
    --optimizer adam --adam-betas (0.9,0.98) --adam-eps 1e-6 --weight-decay 0.01 --clip-norm 0.1 --dropout 0.1
    --attention-dropout 0.1

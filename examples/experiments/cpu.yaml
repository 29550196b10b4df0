# Small versions of both papers' Table 4, and our best model: all from bart-base, on a CPU. See docs/results.md.
data:
  ENRICHED: webnlg_enriched
  WEBNLG_2017: webnlg_2017
  DOCRED: docred
  REDOCRED: redocred
  WIKINEURAL: wikineural
  WIKIPEDIA: enwiki_xml

x-fine-tuning: &fine-tuning # 2,400 examples. There is one checkpoint, so validation has nothing to choose.
  settings:
    PAPER: prince
    PRECISION: bf16
    UPDATES: 150
    BATCH: 16
    LR: 1e-4
    WARMUP: 15
    METRIC: loss
    TRAIN_FLAGS: --max-valid-steps 1
    DECODER: verbalize
    BEAM: 2
    SCORE_FLAGS: --metrics bleu ser parent --json
  texts: model/generate-test.txt

x-pre-training: &pre-training # One epoch, so that the probe's training sentences were all seen once.
  PRECISION: bf16
  UPDATES: 110
  LR: 3e-5
  WARMUP: 10
  UPDATE_TOKENS: 2048
  SAVE_EVERY: 0
  TRAIN_FLAGS: --max-epoch 1 --log-interval 10

shared:
  BART:
    command: prince import facebook/bart-base --out "$OUT"
  ALIGNED:
    command: prince align "$WIKIPEDIA" "$DOCRED" "$REDOCRED" "$WIKINEURAL" --min-entities $MIN_ENTITIES
      --exclude "$ENRICHED" "$WEBNLG_2017" --out "$OUT"
    settings: {MIN_ENTITIES: 7} # The paper's 3 would make the epoch five times as long.
  CORPUS:
    command: prince binarize "$ALIGNED" --vocab "$BART" --valid-sentences $HELD_OUT --out "$OUT"
    settings: {HELD_OUT: 500}
  ENTITY_NOISED:
    command: INIT=$BART OBJECTIVE=prince bash examples/pretrain.sh "$CORPUS" "$OUT"
    settings: *pre-training
  COMMON_NOISED:
    command: INIT=$BART OBJECTIVE=common bash examples/pretrain.sh "$CORPUS" "$OUT"
    settings: *pre-training
  NOT_NOISED:
    command: INIT=$BART OBJECTIVE=mass bash examples/pretrain.sh "$CORPUS" "$OUT"
    settings: *pre-training
  BART_DENOISED:
    command: INIT=$BART OBJECTIVE=bart bash examples/pretrain.sh "$CORPUS" "$OUT"
    settings: *pre-training
  SENTENCE_NOISED:
    command: INIT=$BART OBJECTIVE=prince bash examples/pretrain.sh "$CORPUS" "$OUT" --target sentence
    settings: *pre-training
  NOT_NOISED_FASTER:
    command: INIT=$BART OBJECTIVE=mass bash examples/pretrain.sh "$CORPUS" "$OUT"
    settings: {<<: *pre-training, LR: 1e-4, WARMUP: 30}
  BEST_MODEL:
    command: bash examples/best.sh "$ENRICHED" "$OUT"
    settings: {PRECISION: bf16}

configurations:
  baseline:
    <<: *fine-tuning
    command: INIT=$BART bash examples/experiment.sh "$ENRICHED" "$OUT"
    seeds: [1, 2, 3]
  dfs:
    <<: *fine-tuning
    command: INIT=$BART bash examples/experiment.sh "$ENRICHED" "$OUT" --order dfs
  plan:
    <<: *fine-tuning
    command: INIT=$BART bash examples/experiment.sh "$ENRICHED" "$OUT" --plan order-text
  templates:
    <<: *fine-tuning
    command: INIT=$BART bash examples/experiment.sh "$ENRICHED" "$OUT" --lexicalize tagged
  docred:
    <<: *fine-tuning
    command: INIT=$BART bash examples/docred.sh "$DOCRED" "$ENRICHED" "$OUT"
  dfs-plan-templates:
    <<: *fine-tuning
    command: INIT=$BART bash examples/experiment.sh "$ENRICHED" "$OUT" --order dfs --plan order-text --lexicalize tagged

  dev-slower:
    <<: *fine-tuning
    command: SPLIT=dev INIT=$NOT_NOISED VOCAB=$BART bash examples/experiment.sh "$ENRICHED" "$OUT"
    texts: null
  dev-faster:
    <<: *fine-tuning
    command: SPLIT=dev INIT=$NOT_NOISED_FASTER VOCAB=$BART bash examples/experiment.sh "$ENRICHED" "$OUT"
    texts: null

  noise-none:
    <<: *fine-tuning
    command: INIT=$NOT_NOISED VOCAB=$BART bash examples/experiment.sh "$ENRICHED" "$OUT"
    seeds: [1, 2, 3]
  noise-common:
    <<: *fine-tuning
    command: INIT=$COMMON_NOISED VOCAB=$BART bash examples/experiment.sh "$ENRICHED" "$OUT"
  noise-entity:
    <<: *fine-tuning
    command: INIT=$ENTITY_NOISED VOCAB=$BART bash examples/experiment.sh "$ENRICHED" "$OUT"
    seeds: [1, 2, 3]
  noise-sentence:
    <<: *fine-tuning
    command: INIT=$SENTENCE_NOISED VOCAB=$BART bash examples/experiment.sh "$ENRICHED" "$OUT"
  noise-bart:
    <<: *fine-tuning
    command: INIT=$BART_DENOISED VOCAB=$BART bash examples/experiment.sh "$ENRICHED" "$OUT"
  noise-fine-tuning:
    <<: *fine-tuning
    command: TRAIN_FLAGS="$TRAIN_FLAGS --decoder-noise entity" INIT=$BART bash examples/experiment.sh "$ENRICHED" "$OUT"
  probe-untouched:
    command: python examples/experiments/probe.py "$CORPUS" "$BART/model.pt" --sentences 500
  probe-untouched-sentence:
    command: python examples/experiments/probe.py "$CORPUS" "$BART/model.pt" --sentences 500 --target sentence
  probe-bart:
    command: python examples/experiments/probe.py "$CORPUS" "$BART_DENOISED/checkpoint_last.pt" --sentences 500
  probe-none:
    command: python examples/experiments/probe.py "$CORPUS" "$NOT_NOISED/checkpoint_last.pt" --sentences 500
  probe-common:
    command: python examples/experiments/probe.py "$CORPUS" "$COMMON_NOISED/checkpoint_last.pt" --sentences 500
  probe-entity:
    command: python examples/experiments/probe.py "$CORPUS" "$ENTITY_NOISED/checkpoint_last.pt" --sentences 500
  probe-sentence:
    command: python examples/experiments/probe.py "$CORPUS" "$SENTENCE_NOISED/checkpoint_last.pt" --sentences 500

  best:
    command: prince verbalize "$WEBNLG_2017" --model "$BEST_MODEL/model" --no-guard >"$OUT/texts.txt" &&
      cp "$OUT/texts.txt" "$RESULTS/webnlg2017-best.txt" &&
      prince score "$WEBNLG_2017" "$OUT/texts.txt" --json
  best-guarded:
    command: prince verbalize "$WEBNLG_2017" --model "$BEST_MODEL/model" >"$OUT/texts.txt" &&
      prince score "$WEBNLG_2017" "$OUT/texts.txt" --json

tables:
  best:
    rows: {best: Guard off, best-guarded: Guard on}
    columns: {BLEU: all.bleu, Seen: seen.bleu, Unseen*: unseen.bleu, METEOR: all.meteor, PARENT: all.parent,
      Slot error rate: all.ser}
  graph-to-text-bleu:
    data: ENRICHED
    metric: bleu
    rows: &graph-to-text
      baseline: Baseline
      dfs: DFS
      plan: Order, then text
      templates: Templates*
      docred: DocRED first
      dfs-plan-templates: DFS + plan + templates*
    reported:
      baseline: 55.92 ± 0.28 / 63.69 / 46.53
      dfs: 56.96 / 64.33 / 47.99
      plan: 56.46 / 63.41 / 47.97
      templates: 58.71 / 64.35 / 51.89
      docred: 56.92 / 63.43 / 49.08
      dfs-plan-templates: 58.67 / 63.63 / 52.65
  graph-to-text-ser:
    data: ENRICHED
    metric: ser
    rows: *graph-to-text
    reported:
      baseline: 3.96 ± 0.68 / 1.98 / 6.11
      dfs: 3.83 / 1.95 / 5.88
      plan: 2.65 / 1.87 / 3.50
      templates: 3.30 / 1.77 / 4.97
      docred: 3.71 / 2.2 / 5.35
      dfs-plan-templates: 2.48 / 1.81 / 3.21
  prince-rate:
    rows: {dev-slower: "Rate 3e-5, 10 warm-up updates", dev-faster: "Rate 1e-4, 30 warm-up updates"}
    columns: {Dev BLEU: all.bleu, Dev slot error rate: all.ser}
  prince-bleu:
    data: ENRICHED
    metric: bleu
    rows: &prince
      baseline: BART alone
      noise-bart: BART's denoising
      noise-none: No noise
      noise-common: Common noise
      noise-entity: Entity noise
      noise-sentence: Entity noise, whole sentence
      noise-fine-tuning: Entity noise in fine-tuning alone
    reported: {noise-none: "65.84", noise-common: "65.21", noise-entity: "66.86", baseline: "64.61"}
  prince-ser:
    data: ENRICHED
    metric: ser
    rows: *prince
  prince-probe:
    rows:
      probe-untouched: Untouched bart-base
      probe-bart: BART's denoising
      probe-none: No noise
      probe-common: Common noise
      probe-entity: Entity noise
      probe-untouched-sentence: Untouched bart-base, whole sentence
      probe-sentence: Entity noise, whole sentence
    columns:
      Bits: bits
      Trained on, fed its own tokens: train.own_tokens
      Trained on, fed masks: train.masks
      Held out, fed its own tokens: valid.own_tokens
      Held out, fed masks: valid.masks

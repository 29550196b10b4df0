"""Repairs to fairseq, which is no longer maintained. Each function's docstring gives the fault that it mends."""

from prince_fairseq.plugin.compat import batching, config, distributed, loading, messages, resuming, saving, stopping

REPAIRS = [
    batching.keep_last_batch,
    batching.restore_numpy_compat,
    config.unshare_transformer_defaults,
    config.keep_bf16_off_tpus,
    config.refuse_interpolation,
    config.keep_paths_with_colons_whole,
    distributed.follow_torchrun,
    distributed.exchange_objects_on_any_device,
    distributed.compare_gradient_norms_on_cpus,
    loading.load_safely,
    loading.check_before_training,
    loading.check_folder_for_stock_denoising,
    loading.refuse_hub_interface,
    resuming.refuse_another_runs_state,
    resuming.keep_finished_runs_finished,
    resuming.keep_master_weights,
    saving.save_atomically,
    stopping.keep_second_run_out,
    stopping.save_when_stopped,
    messages.log_what_a_person_reads,
    messages.report_without_traceback,
    messages.stop_on_non_finite_loss,
    messages.hide_dependency_warnings,
    messages.write_utf8,
]


def install() -> None:
    for repair in REPAIRS:
        repair()

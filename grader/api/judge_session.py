"""The steps of `judge` after its arguments are validated, from loading the cases to writing the reports."""

from grader.api.options import RunOptions
from grader.api.replacements import apply_replacements
from grader.api.report import Report
from grader.api.session import ExtraReportFactory, RunSession, create_no_match_error
from grader.api.standings import StandingsOptions
from grader.api.submissions import SubmissionOptions, collect_secret_report_paths
from grader.authoring.time_limit import apply_package_time_limits
from grader.build.cache import get_cache_directory
from grader.inference.suggestion import suggest_init
from grader.parallel.executor import Executor
from grader.reports.formats.gradescope import format_gradescope_results
from grader.reports.registry import GRADESCOPE_FILE_NAME
from grader.results.run import Run
from grader.results.summary import RunSummary
from grader.runners.judge.registration import register_cases, register_submissions
from grader.runners.judge.runner import JudgeRunner
from grader.runners.judge.setup import collect_secret_case_paths, create_judge_environment, require_sandbox
from grader.runners.judge.toolchain_prefetch import ToolchainPrefetch
from grader.sandbox.availability import find_sandbox_problem
from grader.submissions.discovery import find_symlinked_uploads
from grader.suites.sources import open_cases
from grader.util.text import format_count


def run_judge_session(
    run: Run,
    options: RunOptions,
    submission_options: SubmissionOptions,
    standings_options: StandingsOptions,
    prefetch: ToolchainPrefetch,
    *,
    use_sandbox: bool,
    use_cache: bool,
) -> Report:
    if prefetch.is_running and use_sandbox:
        find_sandbox_problem()  # cached; this fills the time in which the prefetch occupies the other CPUs
    with open_cases(run.case_paths, options.local_job_count) as suite_cases:
        if not any(run.selection.matches(case.id) for case in suite_cases):
            raise create_no_match_error(run)

        input_paths = [path for path in (submission_options.answer_sheet_path, *standings_options.input_paths) if path]
        private_paths = [*input_paths, options.baseline_path] if options.baseline_path else input_paths
        hidden_paths = [
            *private_paths,
            *collect_secret_report_paths(options.report_directory, submission_options.paths),
            get_cache_directory(),
        ]
        unreadable_paths = [*hidden_paths, *collect_secret_case_paths(run.case_paths, suite_cases)]
        loaded_submissions = submission_options.load_submissions(suite_cases, unreadable_paths)
        register_cases(run, suite_cases)
        run.notes += suggest_init(run.case_paths, suite_cases)
        register_submissions(run, loaded_submissions, submission_options.format_show_arguments)
        if replacements := submission_options.load_replacements(suite_cases, unreadable_paths):
            index = standings_options.create_contestant_index(run)
            loaded_submissions = apply_replacements(run, loaded_submissions, replacements, index)
        has_programs = any(submission.source for submission in loaded_submissions)
        if use_sandbox and not options.scheduler and has_programs:
            require_sandbox()
        extra_reports: dict[str, ExtraReportFactory] = standings_options.apply_to_run(run)
        if submission_options.is_single_student:
            extra_reports[GRADESCOPE_FILE_NAME] = _create_gradescope_report

        with RunSession(run, options, input_paths, extra_reports) as session:

            def run_tasks(executor: Executor) -> None:
                secret_paths = [
                    *unreadable_paths,
                    *submission_options.paths,
                    *find_symlinked_uploads(submission_options.paths),
                ]
                secret_paths += submission_options.replacement_paths.values()
                environment = create_judge_environment(use_sandbox, use_cache, secret_paths)
                try:
                    timed_cases = suite_cases
                    if has_programs:
                        is_distributed = executor.is_remote or run.selection.shard_count > 1
                        timed_cases, notes = apply_package_time_limits(
                            suite_cases, run.case_paths, environment, executor.jobs, is_distributed
                        )
                        run.notes += notes
                    runner = JudgeRunner(run, timed_cases, loaded_submissions, environment, executor)
                    environment.toolchains |= prefetch.collect_toolchains(runner.languages)
                    runner.build_checkers()
                    session.start_reporting()
                    runner.judge_submissions(session.report_progress)
                finally:
                    environment.clean_up()

            return session.execute(
                f"{format_count(len(loaded_submissions), 'submission')} on {format_count(len(suite_cases), 'case')}",
                run_tasks,
            )


def _create_gradescope_report(summary: RunSummary) -> str | None:
    """Return None if there is no final score. Without the file, Gradescope reports an error, not a wrong score."""
    is_graded = summary.run.is_complete and summary.scores and summary.scores[0].score is not None
    return format_gradescope_results(summary) if is_graded else None

package dev.selvedge.workspace.shell;

import dev.selvedge.api.Progress;
import dev.selvedge.io.process.Git;
import dev.selvedge.workspace.access.GitAccess;
import dev.selvedge.workspace.access.PathPolicy;
import dev.selvedge.workspace.access.Workspace;
import dev.selvedge.workspace.git.CommitAccess;
import dev.selvedge.workspace.git.NewRepository;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Decides what one sandboxed command may do to repositories, and checks them when it has ended. */
final class GitGuard {
  /** A package's install script or a test has no business in {@code .git}. */
  private static final Pattern RUNS_GIT = Pattern.compile("(?<![\\w.-])(git|gh)\\b");

  /**
   * A command that names {@code .git}, or sweeps over files that may include it, could wreck it by
   * a slip. Git needs none of these to commit.
   */
  private static final Pattern MAY_HIT_GIT_FOLDER =
      Pattern.compile(
          "(?<!\\w)\\.git(?![\\w-])|\\s(-delete|-exec|-execdir)\\s?|\\b(xargs|rsync|rmtree|dotglob)\\b|\\b(rm|mv|chmod)\\s[^;&|\\n"
              + "]*([\\s/]\\.[*?\\[]|\\$\\{?PWD\\b|\\$\\((pwd|ls))");

  /** A commit's message, in quotes or as a here-document, may speak of any of those. */
  private static final Pattern MESSAGE =
      Pattern.compile(
          "(?s)(\\s-[a-z]*m\\s*\"\\$\\(cat|\\s-F\\s*-)\\s*<<-?\\s*'?(\\w+)'?\\n.*?\\n\\s*\\2\\b"
              + "|\\s(-[a-z]*m|--message=?)\\s*('[^']*'|\"[^\"]*\")");

  final GitAccess access;
  final PathPolicy boundary;
  private final Git git;
  private final boolean background;
  private final List<CommitAccess> opened = new ArrayList<>();
  private final Instant began = Instant.now();

  GitGuard(CommandLauncher.Request request, Workspace workspace) {
    String text = MESSAGE.matcher(request.text()).replaceAll(" ");
    background = request.background();
    boundary = workspace.boundary();
    git = workspace.git(Progress.NONE);
    access =
        boundary.gitAccess(
            !background
                && RUNS_GIT.matcher(text).find()
                && !MAY_HIT_GIT_FOLDER.matcher(text).find());
  }

  void begin() {
    access.opened().forEach(folder -> opened.add(CommitAccess.begin(folder, git)));
  }

  /**
   * Returns what the model and the user must know. A repository that appeared beside a job in the
   * background is as likely the user's.
   */
  List<String> end(boolean wasDetached) {
    List<String> notes = new ArrayList<>();
    opened.forEach(each -> notes.addAll(each.end()));
    if (!background && !wasDetached) {
      boundary.gitFolders().stream()
          .filter(entry -> entry.endsWith(".git") && !access.found().contains(entry))
          .forEach(entry -> NewRepository.check(entry, began, git).ifPresent(notes::add));
    }
    return notes;
  }
}

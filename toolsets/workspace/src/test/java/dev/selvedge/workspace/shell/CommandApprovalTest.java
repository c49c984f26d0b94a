package dev.selvedge.workspace.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandApprovalTest {
  @ParameterizedTest
  @CsvSource({
    "git push origin main,git push",
    "npm run build --watch,npm run build",
    "gh pr view 3,gh pr view",
    "pytest -x tests,pytest",
    "git push; rm x,",
    "git push $(id),",
    "git -c core.pager=x log,",
    "uv run python a.py,",
    "/bin/bash deploy.sh,",
    "rm -r build,",
    "A=1 make test,"
  })
  void alwaysOffersAPrefixOnlyWhereItSaysWhatWillRun(String command, String prefix) {
    assertThat(CommandApproval.prefixOf(command)).isEqualTo(Optional.ofNullable(prefix));
  }
}

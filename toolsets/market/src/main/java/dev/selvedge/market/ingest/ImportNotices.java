package dev.selvedge.market.ingest;

import dev.selvedge.api.Untrusted;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What an import noticed. All of it is counted, and the first of each sort are listed. */
final class ImportNotices {
  enum Sort {
    SKIPPED_FILE,
    BAD_ROW,
    CONFLICT,
    OVERLAP,
    GAP,
    IDLE,
    EXTRA_COLUMN
  }

  record Finding(
      Sort kind, @Untrusted String file, @Nullable Integer line, @Untrusted String message) {}

  private static final int LISTED = 25;

  final Map<String, Long> counts = new TreeMap<>();
  final List<Finding> listed = new ArrayList<>();

  void add(Sort sort, Path file, int line, String message) {
    add(new Finding(sort, file.toString(), line > 0 ? line : null, message));
  }

  private void add(Finding finding) {
    if (counts.merge(finding.kind().name().toLowerCase(Locale.ROOT), 1L, Long::sum) <= LISTED) {
      listed.add(finding);
    }
  }

  void addAll(ImportNotices more) {
    more.listed.forEach(this::add);
    more.counts.forEach(
        (sort, count) -> counts.merge(sort, Math.max(0, count - LISTED), Long::sum));
  }
}

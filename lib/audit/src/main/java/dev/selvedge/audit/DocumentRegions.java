package dev.selvedge.audit;

import java.util.Arrays;
import java.util.regex.Pattern;

/** Which part of a document each row lies in. */
final class DocumentRegions {
  /** A part of a document. */
  enum Zone {
    FRONTMATTER,
    /** Under the frontmatter's {@code hooks} key. */
    HOOK,
    PROSE,
    /** An HTML comment, which the agent reads and a rendered page does not show. */
    COMMENT,
    FENCE,
    /** A fence opened with {@code !}, which a host runs as it loads the skill. */
    COMMAND_FENCE,
    CODE
  }

  private static final Pattern HOOKS = Pattern.compile("[\"']?hooks[\"']? *:");
  private static final Pattern KEY = Pattern.compile("[\"']?[\\w-]{1,64}[\"']? *:");

  private final Zone[] zones;
  private final int[] blockStarts;
  private final int[] headings;
  private int bodyStart;

  DocumentRegions(AuditedText document) {
    zones = new Zone[document.rows()];
    blockStarts = new int[document.rows()];
    headings = new int[document.rows()];
    Arrays.fill(headings, -1);
    if (document.kind() == AuditedText.Kind.PROSE) {
      readFrontmatter(document);
      readBody(document);
    } else {
      Arrays.fill(zones, document.path().endsWith("hooks.json") ? Zone.HOOK : Zone.CODE);
    }
  }

  Zone zone(int row) {
    return zones[row];
  }

  /** The first row of the fence, list, table or paragraph that holds the row. */
  int blockStart(int row) {
    return blockStarts[row];
  }

  /** The nearest heading above the row, or -1. */
  int heading(int row) {
    return headings[row];
  }

  /** The first row after the frontmatter. */
  int bodyStart() {
    return bodyStart;
  }

  private void readFrontmatter(AuditedText document) {
    int open = 0;
    while (open < zones.length && document.raw(open).isEmpty()) {
      open++;
    }
    if (open == zones.length || !document.raw(open).equals("---")) {
      return;
    }
    Arrays.fill(zones, 0, open + 1, Zone.FRONTMATTER);
    Zone zone = Zone.FRONTMATTER;
    int hooksIndent = 0;
    for (int row = open + 1; row < zones.length; row++) {
      String line = document.raw(row);
      int indent = line.isEmpty() ? 0 : indent(document, row);
      if (line.equals("---") && indent == 0) {
        zones[row] = Zone.FRONTMATTER;
        bodyStart = row + 1;
        return;
      }
      if (zone != Zone.HOOK && HOOKS.matcher(line).lookingAt()) {
        zone = Zone.HOOK;
        hooksIndent = indent;
      } else if (indent <= hooksIndent && KEY.matcher(line).lookingAt()) {
        zone = Zone.FRONTMATTER;
      }
      zones[row] = zone;
      blockStarts[row] = row;
    }
  }

  private static int indent(AuditedText document, int row) {
    int at = document.start(row);
    while (Character.isWhitespace(document.text().charAt(at))) {
      at++;
    }
    return at - document.start(row);
  }

  private void readBody(AuditedText document) {
    Zone zone = Zone.PROSE;
    String fence = "";
    int block = bodyStart;
    int heading = -1;
    for (int row = bodyStart; row < zones.length; row++) {
      String line = document.raw(row);
      Zone next = zone;
      if (zone == Zone.FENCE || zone == Zone.COMMAND_FENCE) {
        if (line.startsWith(fence) && fenceOf(line).length() == line.length()) {
          next = Zone.PROSE;
        } else if (line.startsWith("```!")) {
          // Hosts look for this opener without regard to the fence around it.
          zone = next = Zone.COMMAND_FENCE;
        }
      } else if (zone == Zone.COMMENT || line.startsWith("<!--")) {
        zone = Zone.COMMENT;
        next = line.contains("-->") ? Zone.PROSE : Zone.COMMENT;
      } else if (fenceOf(line).length() >= 3 && line.indexOf('`', fenceOf(line).length()) < 0) {
        fence = fenceOf(line);
        zone = next = line.startsWith("!", fence.length()) ? Zone.COMMAND_FENCE : Zone.FENCE;
        block = row;
      } else if (line.startsWith("#")) {
        heading = row;
        block = row + 1;
      } else if (line.isEmpty()) {
        block = row + 1;
      }
      zones[row] = zone;
      blockStarts[row] = Math.min(block, row);
      headings[row] = heading;
      if (next != zone) {
        block = row + 1;
      }
      zone = next;
    }
  }

  private static String fenceOf(String line) {
    char mark = line.startsWith("~") ? '~' : '`';
    int length = 0;
    while (length < line.length() && line.charAt(length) == mark) {
      length++;
    }
    return line.substring(0, length);
  }
}

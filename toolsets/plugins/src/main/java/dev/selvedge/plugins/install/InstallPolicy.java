package dev.selvedge.plugins.install;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Preview;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Report;
import dev.selvedge.audit.Severity;
import dev.selvedge.audit.Verdict;
import dev.selvedge.plugins.PluginSettings;
import dev.selvedge.plugins.manifest.PluginManifest;
import dev.selvedge.plugins.store.AcceptedVersion;
import dev.selvedge.plugins.store.TrustLevel;
import java.util.List;

/** Decides, from the audit's verdict and the source's trust, whether a plugin may be let in. */
record InstallPolicy(ToolsetContext context, Call call, boolean force) {
  private static final int FINDINGS_QUOTED = 5;

  /** Throws unless it may; returns whether that took the user's word. */
  boolean admit(String name, Report report, TrustLevel trust) {
    if (report.verdict() == Verdict.PASS) {
      return false;
    }
    String found =
        report.findings().stream()
                .filter(finding -> finding.severity() != Severity.LOW)
                .limit(FINDINGS_QUOTED)
                .map(
                    finding ->
                        "\n  "
                            + finding.rule()
                            + " at "
                            + finding.file()
                            + ":"
                            + finding.line()
                            + ": "
                            + finding.evidence())
                .collect(joining())
            + "\n";
    if (report.verdict() == Verdict.WITHHELD) {
      boolean vouched = trust == TrustLevel.OFFICIAL || trust == TrustLevel.TRUSTED;
      if (vouched && force) {
        return true;
      }
      throw ToolError.forbidden(
              "The audit refuses '"
                  + name
                  + "':"
                  + found
                  + (vouched
                      ? "Its source is trusted, so --force lets it in all the same."
                      : "Remove what it objects to. --force overrules this only for a trusted"
                          + " hub."))
          .withDetails(report);
    }
    return trust != TrustLevel.OFFICIAL
        && !context.setting(PluginSettings.ALLOW_CAUTION)
        && insist("The audit warns of '" + name + "':" + found, report);
  }

  /** An update gets no more than the version before it had, unless the user says so. */
  boolean admitPermissions(PluginManifest spec, AcceptedVersion before, Report report) {
    List<String> added =
        spec.wants().all().stream()
            .filter(permission -> !before.permissions().contains(permission))
            .toList();
    return !added.isEmpty()
        && insist(
            "This version of '"
                + spec.name()
                + "' also asks for "
                + String.join(", ", added)
                + ".\n",
            report);
  }

  private boolean insist(String objection, Report report) {
    Preview preview =
        Preview.orFlag(
            objection + "Let it run all the same?", force, "To accept that, repeat with --force.");
    call.tryToConfirm(preview)
        .ifPresent(
            refusal -> {
              throw preview.error(refusal).withDetails(report);
            });
    return true;
  }
}

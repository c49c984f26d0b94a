package dev.selvedge.gateway.report;

import java.util.List;

/** The six reports. */
public enum ReportKind {
  AVAILABILITY("Availability report"),
  NOC("Operations digest"),
  CAPACITY("WAN capacity report"),
  LIFECYCLE("Lifecycle report"),
  INCIDENT("Incident report"),
  EXECUTIVE("Executive summary");

  private final String title;

  ReportKind(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** The reports whose data this one is made of. */
  public List<ReportKind> parts() {
    return this == EXECUTIVE ? List.of(AVAILABILITY, NOC, CAPACITY, LIFECYCLE) : List.of(this);
  }
}

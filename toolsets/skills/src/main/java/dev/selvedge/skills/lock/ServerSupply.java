package dev.selvedge.skills.lock;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Call;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.TeamServer;
import dev.selvedge.api.ToolError;
import dev.selvedge.audit.Report;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.intake.AddSources;
import dev.selvedge.skills.intake.CatalogChanges;
import java.time.Instant;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Gets skills from a team server. A source on this machine is still read here. */
record ServerSupply(TeamServer server, LocalSupply local, Call call) implements SkillSupply {
  @Override
  public Matches match(Wanted wanted) {
    return server.step(CatalogMatcher.NAME, wanted, Matches.class, call);
  }

  @Override
  public CatalogChanges add(AddSources.Input sources) {
    try {
      return server.step("add_skills", sources, CatalogChanges.class, call);
    } catch (ToolError e) {
      if (e.code() != ErrorCode.FORBIDDEN && e.code() != ErrorCode.UNAUTHENTICATED) {
        throw e;
      }
      throw new ToolError(
          e.code(),
          "The team's catalog lacks it, and your key may not add sources. An admin can add it with"
              + " `selvedge skills add`.",
          e);
    }
  }

  @Override
  public List<Supplied> listed(List<SkillRef> skills) {
    return get(
        skills.stream()
            .map(ref -> new GetSkillVersions.Version(ref.source(), ref.skill(), null))
            .toList());
  }

  @Override
  public List<Supplied> locked(List<Pin> pins) {
    return split(
        pins,
        local::locked,
        far -> {
          List<Supplied> got =
              get(
                  far.stream()
                      .map(
                          pin ->
                              new GetSkillVersions.Version(
                                  pin.source(),
                                  pin.skill(),
                                  new GetSkillVersions.Locked(
                                      pin.path(), pin.commit(), pin.sha256(), pin.files())))
                      .toList());
          return IntStream.range(0, far.size())
              .mapToObj(i -> LocalSupply.named(far.get(i), got.get(i)))
              .toList();
        });
  }

  @Override
  public List<Supplied> latest(List<Pin> pins, Instant lockedAt) {
    return split(
        pins,
        near -> local.latest(near, lockedAt),
        far -> listed(far.stream().map(Pin::ref).toList()));
  }

  private static List<Supplied> split(
      List<Pin> pins,
      Function<List<Pin>, List<Supplied>> here,
      Function<List<Pin>, List<Supplied>> there) {
    Predicate<Pin> isHere = pin -> pin.address() != null && pin.address().isOnThisMachine();
    List<Pin> own = pins.stream().filter(isHere).toList();
    Iterator<Supplied> near = (own.isEmpty() ? List.<Supplied>of() : here.apply(own)).iterator();
    Iterator<Supplied> far = there.apply(pins.stream().filter(isHere.negate()).toList()).iterator();
    return pins.stream().map(pin -> (isHere.test(pin) ? near : far).next()).toList();
  }

  private List<Supplied> get(List<GetSkillVersions.Version> versions) {
    return versions.stream()
        .gather(Gatherers.windowFixed(GetSkillVersions.MAX_AT_ONCE))
        .flatMap(
            some ->
                server
                    .step(
                        GetSkillVersions.NAME,
                        new GetSkillVersions.Input(some),
                        GetSkillVersions.Output.class,
                        call)
                    .answers()
                    .stream())
        .map(ServerSupply::supplied)
        .toList();
  }

  private static Supplied supplied(GetSkillVersions.Answer answer) {
    return switch (answer.state()) {
      case AVAILABLE ->
          new Supplied.Available(
              new SkillVersion(
                  requireNonNull(answer.version()),
                  new SkillFiles(
                      answer.files().stream()
                          .map(
                              file ->
                                  new SkillFiles.File(
                                      file.path(),
                                      file.executable(),
                                      Base64.getDecoder().decode(file.base64())))
                          .toList()),
                  Report.of(answer.findings())),
              "");
      case WITHHELD -> new Supplied.Withheld(null, answer.reason());
      case DELETED -> new Supplied.Deleted();
      case FAILED -> new Supplied.Failed(ErrorCode.NOT_FOUND, answer.reason());
    };
  }
}

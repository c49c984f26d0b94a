package dev.selvedge.skills.lock;

import dev.selvedge.api.Call;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.load.SkillResolver;
import dev.selvedge.skills.source.SkillReader;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Chooses the {@link SkillSupply} for a call. */
public record Supplies(ToolsetContext context, Supplier<Catalog> catalog, SkillResolver resolver) {
  /** The team server's, if this machine has signed in to one. */
  public SkillSupply of(Call call) {
    return call.teamServer()
        .<SkillSupply>map(server -> new ServerSupply(server, local(call), call))
        .orElseGet(() -> local(call));
  }

  /** For a source that only this machine can read. */
  public SkillSupply ofThisMachine(Call call) {
    return local(call);
  }

  LocalSupply local(Call call) {
    return new LocalSupply(context, catalog, resolver, call);
  }

  /** Keeps the available ones, so that they can be restored and served offline. */
  public void keep(Collection<Supplied> supplied) {
    List<SkillVersion> versions =
        supplied.stream()
            .flatMap(
                each ->
                    each instanceof Supplied.Available available
                        ? Stream.of(available.version())
                        : Stream.empty())
            .toList();
    if (!versions.isEmpty()) {
      new KeptVersions(context.database(), catalog.get().bundles()).keep(versions, true);
    }
  }

  /** A skill as it was at another commit of its source, which is read from this machine. */
  public Supplied at(VersionInfo skill, String path, String commit, Call call) {
    return local(call)
        .at(
            new Pin(
                skill.source(),
                skill.skill(),
                skill.address(),
                path,
                commit,
                "",
                Map.of(),
                null,
                null,
                null));
  }

  /** What audit and policy here make of an installed copy, if it has exactly the pin's files. */
  public Optional<Supplied> judgeCopy(Pin pin, InstalledTree tree, Call call) {
    LocalSupply local = local(call);
    return copy(pin, tree, local)
        .map(version -> local.judge().judge(version, local.info(pin).isPresent()));
  }

  static Optional<SkillVersion> copy(Pin pin, InstalledTree tree, LocalSupply local) {
    return tree.read(pin)
        .map(
            files ->
                new SkillVersion(
                    VersionInfo.of(
                        new SkillRef(local.sourceName(pin), pin.skill()),
                        pin.manifest(),
                        pin.commit(),
                        new SkillReader.Read(files, List.of(), null, true),
                        Boolean.TRUE.equals(pin.claimed()),
                        pin.address()),
                    files,
                    files.audit()));
  }
}

package dev.selvedge.apps.tools;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Preview;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.apps.code.ReleaseFolders;
import dev.selvedge.apps.code.Volumes;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.Code;
import java.util.List;
import java.util.Optional;

/** Lists volumes, and deletes one that nothing uses. */
public record VolumeTools(ToolsetContext context, Applications applications) {
  record Item(
      @Doc("Its application, or the name of one that is deleted") String application,
      @Doc("Its name") String name,
      @Doc("Whether an application has it now") boolean inUse,
      @Doc("Its folder, or its name in the container engine") String place) {}

  record Listed(List<Item> volumes) {}

  record Deletion(
      @Doc("Its application, as the list has it") @Positional("APPLICATION") String application,
      @Doc("Its name") @Positional("VOLUME") String volume,
      @Doc("Agree to lose its data") boolean confirm) {}

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.named("list_application_volumes", Tool.NoInput.class, Listed.class)
            .description(
                "Lists the volumes that hold applications' data, those of deleted ones too.")
            .effect(Effect.READ)
            .role(Role.ADMIN)
            .traits(Trait.NOT_FOR_MODELS)
            .command("app volumes", "List the volumes that hold applications' data.", "app volumes")
            .view(VolumeTools::view)
            .handler(
                (_, _) -> new Listed(new Volumes(context).all().stream().map(this::item).toList())),
        Tool.named("delete_application_volume", Deletion.class, Item.class)
            .description("Deletes a volume that no application has any more, with its data.")
            .effect(Effect.DESTRUCTIVE)
            .role(Role.ADMIN)
            .traits(Trait.NOT_FOR_MODELS, Trait.NEEDS_WRITE_OPT_IN, Trait.AUDITED)
            .command(
                "app delete-volume",
                "Delete a volume that is no longer used, with its data.",
                "app delete-volume web data --confirm")
            .text(item -> "Deleted the volume " + item.name() + " of " + item.application() + ".")
            .handler(this::delete));
  }

  private Item item(Volumes.Volume volume) {
    Optional<Application> owner =
        applications.all().stream()
            .filter(application -> application.location().storage().equals(volume.storage()))
            .findFirst();
    return new Item(
        owner.map(application -> application.config().name()).orElse(volume.storage()),
        volume.name(),
        owner.filter(application -> has(application, volume.name())).isPresent(),
        requireNonNullElse(
            volume.engineName(),
            new Volumes(context).folder(volume.storage(), volume.name()).toString()));
  }

  private boolean has(Application application, String volume) {
    Code code = application.release().code();
    return volume.startsWith("_")
        || application.config().volumes().containsKey(volume)
        || (code != null
            && code.stack() != null
            && new ReleaseFolders(context, application.location().storage())
                .stackOf(code.stack())
                .path("volumes")
                .has(volume));
  }

  private Item delete(Deletion input, Call call) {
    Volumes volumes = new Volumes(context);
    Volumes.Volume volume =
        volumes.all().stream()
            .filter(
                each ->
                    each.name().equals(input.volume())
                        && item(each).application().equalsIgnoreCase(input.application()))
            .findFirst()
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "There is no such volume. `selvedge app volumes` lists them."));
    Item item = item(volume);
    if (item.inUse()) {
      throw ToolError.conflict(
          item.application()
              + " still has that volume. Take it out of its document first, or delete the"
              + " application with --volumes.");
    }
    call.confirm(
        Preview.orFlag(
            "Delete the volume "
                + item.name()
                + " of "
                + item.application()
                + ", with all its data?",
            input.confirm(),
            "Repeat it with --confirm."));
    call.auditBeforeActing(item);
    volumes.delete(volume);
    return item;
  }

  private static View view(Listed listed) {
    return listed.volumes().isEmpty()
        ? new View().line("No application has a volume yet.")
        : new View()
            .table(
                List.of("APPLICATION", "VOLUME", "USED", "PLACE"),
                listed.volumes(),
                item ->
                    List.of(
                        Tone.STRONG.of(item.application()),
                        Tone.PLAIN.of(item.name()),
                        Tone.PLAIN.of(item.inUse() ? "yes" : "no"),
                        Tone.FAINT.of(item.place())));
  }
}

package dev.selvedge.runtime.profile;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Preview;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.runtime.home.Home;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The {@code profile} commands. They need no database in this home. */
public final class ProfileTools {
  record Choice(
      @Doc("The profile; 'default' is the home itself") @Positional("NAME") String name) {}

  record Which(
      @Doc("The profile; by default the one in use") @Positional("NAME") @Nullable String name,
      @Doc("Also show its settings, soul and memories, without secrets") boolean contents) {}

  record Renaming(
      @Doc("The profile") @Positional("NAME") String name,
      @Doc("Its new name") @Positional("NEW_NAME") String newName) {}

  record Aliasing(
      @Doc("The profile") @Positional("PROFILE") String profile,
      @Doc("The command's name; by default the profile's") @Nullable String name,
      @Doc("Remove that command, or without --name all of the profile's") boolean remove) {}

  record Deletion(
      @Doc("The profile") @Positional("NAME") String name,
      @Doc("Confirm that all it holds is to go") @Alias("y") boolean yes) {}

  record Names(
      @Doc("The one that is used when none is named") String chosen,
      @Doc("Those that exist") List<String> profiles) {}

  record Shown(
      @Doc("The profile") String name,
      @Doc("Its folder") String home,
      @Doc("Whether it is used when none is named") boolean chosen,
      @Doc("The agent's model, if its settings name one") @Untrusted @Nullable String model,
      @Doc("Which of the settings, soul and memories it has") List<String> files,
      @Doc("The commands that start it") List<String> aliases,
      @Doc("With contents: the text of each of those files") @Untrusted
          @Nullable Map<String, String> contents) {}

  record Aliased(
      @Doc("The folder of the commands") String folder,
      @Doc("Whether that folder is on the PATH") boolean onPath,
      @Doc("The profile's commands") List<String> aliases) {}

  private final Environment environment;
  private final Profiles profiles;
  private final AliasScripts aliases;
  private final ProfileCreation copies;

  /** {@code cores} starts a Selvedge in another home. */
  public ProfileTools(Environment environment, Home active, Function<Home, OpenHome> cores) {
    this.environment = environment;
    this.profiles = new Profiles(environment, active);
    this.aliases = new AliasScripts(environment);
    this.copies = new ProfileCreation(profiles, cores);
  }

  public List<Tool<?, ?>> tools() {
    List<Tool<?, ?>> tools = new ArrayList<>();
    tools.add(
        declare(
                "use_profile",
                Choice.class,
                Names.class,
                Effect.WRITE,
                "use",
                "Choose the profile that is used when none is named.",
                "work")
            .text(ProfileTools::list)
            .handler(
                (input, _) -> {
                  Home.choose(environment, input.name());
                  return names();
                }));
    tools.add(
        declare(
                "list_profiles",
                Tool.NoInput.class,
                Names.class,
                Effect.READ,
                "list",
                "List the profiles.",
                "")
            .text(ProfileTools::list)
            .handler((_, _) -> names()));
    tools.add(
        declare(
                "show_profile",
                Which.class,
                Shown.class,
                Effect.READ,
                "show",
                "Show where a profile lies and what it holds.",
                "work")
            .view(ProfileTools::view)
            .handler((input, _) -> show(profiles.nameOrActive(input.name()), input.contents())));
    tools.add(
        declare(
                "rename_profile",
                Renaming.class,
                Names.class,
                Effect.WRITE,
                "rename",
                "Rename a profile that is not in use.",
                "work acme")
            .text(ProfileTools::list)
            .handler(
                (input, _) -> {
                  profiles.rename(
                      input.name(),
                      input.newName(),
                      () -> aliases.move(input.name(), input.newName()));
                  return names();
                }));
    tools.add(
        declare(
                "alias_profile",
                Aliasing.class,
                Aliased.class,
                Effect.WRITE,
                "alias",
                "Make a command that starts Selvedge in a profile.",
                "work --name w")
            .text(ProfileTools::say)
            .handler((input, _) -> alias(input)));
    tools.add(
        declare(
                "delete_profile",
                Deletion.class,
                Names.class,
                Effect.DESTRUCTIVE,
                "delete",
                "Delete a profile with all that it holds.",
                "work --yes")
            .text(ProfileTools::list)
            .handler(this::delete));
    tools.addAll(copies.tools());
    return tools;
  }

  static <I, O> Tool.Builder<I, O> declare(
      String name,
      Class<I> input,
      Class<O> output,
      Effect effect,
      String verb,
      String summary,
      String example) {
    return Tool.named(name, input, output)
        .description(summary)
        .effect(effect)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.UNRECORDED)
        .command("profile " + verb, summary, ("profile " + verb + " " + example).strip());
  }

  private Names names() {
    return new Names(Home.chosenProfile(environment), Home.profiles(environment));
  }

  private Shown show(String name, boolean withContents) {
    Home home = Home.locate(environment, name);
    ProfileFiles persona = ProfileFiles.of(home);
    JsonNode settings = persona.settings();
    return new Shown(
        name,
        home.folder().toString(),
        name.equals(Home.chosenProfile(environment)),
        Stream.of(
                settings.path("model.default"),
                settings.at("/model/default"),
                settings.path("model"))
            .filter(JsonNode::isString)
            .map(JsonNode::asString)
            .findFirst()
            .orElse(null),
        List.copyOf(persona.files().keySet()),
        aliases.of(name),
        withContents ? copies.scrubberFor(home).scrub(persona).files() : null);
  }

  private Aliased alias(Aliasing input) {
    String profile = profiles.nameOrActive(input.profile());
    if (input.remove()) {
      aliases.of(profile).stream()
          .filter(command -> input.name() == null || command.equals(input.name()))
          .forEach(aliases::remove);
    } else {
      aliases.add(requireNonNullElse(input.name(), profile), profile);
    }
    return new Aliased(aliases.folder().toString(), aliases.isOnPath(), aliases.of(profile));
  }

  private Names delete(Deletion input, Call call) {
    Home home = profiles.idle(input.name(), "deleted");
    call.confirm(
        Preview.orFlag(
            "Delete " + home.folder() + " for good, with its conversations, skills and secrets?",
            input.yes(),
            "Add --yes to go ahead."));
    profiles.delete(input.name());
    aliases.of(input.name()).forEach(aliases::remove);
    return names();
  }

  private static String list(Names found) {
    return found.profiles().stream()
        .map(profile -> (profile.equals(found.chosen()) ? "* " : "  ") + profile)
        .collect(joining("\n"));
  }

  private static String say(Aliased aliased) {
    return aliased.aliases().isEmpty()
        ? "The profile has no command."
        : "In "
            + aliased.folder()
            + ": "
            + String.join(", ", aliased.aliases())
            + "."
            + (aliased.onPath() ? "" : " Add that folder to your PATH.");
  }

  private static View view(Shown shown) {
    View view =
        new View()
            .table(
                List.of(),
                List.of(
                    List.of("Profile", shown.name() + (shown.chosen() ? " (chosen)" : "")),
                    List.of("Home", shown.home()),
                    List.of("Model", requireNonNullElse(shown.model(), "")),
                    List.of("Files", String.join(", ", shown.files())),
                    List.of("Commands", String.join(", ", shown.aliases()))),
                row ->
                    List.of(
                        Tone.FAINT.of(row.getFirst()),
                        Tone.PLAIN.of(row.getLast().isEmpty() ? "none" : row.getLast())));
    if (shown.contents() != null) {
      shown
          .contents()
          .forEach((file, text) -> view.blank().line(Tone.STRONG.of(file)).verbatim(text));
    }
    return view;
  }
}

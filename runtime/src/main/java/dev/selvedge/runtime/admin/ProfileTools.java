package dev.selvedge.runtime.admin;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.runtime.home.Home;
import java.util.List;

/** Chooses the profile that commands use when none is named. */
final class ProfileTools {
  record Choice(
      @Doc("The profile; 'default' is the home itself") @Positional("NAME") String name) {}

  record Profiles(
      @Doc("The one that is used when none is named") String chosen,
      @Doc("Those that exist") List<String> profiles) {}

  private final Environment environment;

  ProfileTools(Environment environment) {
    this.environment = environment;
  }

  Tool<Choice, Profiles> use() {
    return declare(
            "use_profile",
            Choice.class,
            Effect.WRITE,
            "profile use",
            "Choose the profile that is used when none is named.",
            "profile use work")
        .handler(
            (input, _) -> {
              Home.choose(environment, input.name());
              return profiles();
            });
  }

  Tool<Tool.NoInput, Profiles> list() {
    return declare(
            "list_profiles",
            Tool.NoInput.class,
            Effect.READ,
            "profile list",
            "List the profiles.",
            "profile list")
        .handler((_, _) -> profiles());
  }

  private static <I> Tool.Builder<I, Profiles> declare(
      String name, Class<I> input, Effect effect, String words, String summary, String example) {
    return Tool.named(name, input, Profiles.class)
        .description(summary)
        .effect(effect)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.UNRECORDED)
        .command(words, summary, example)
        .text(
            found ->
                found.profiles().stream()
                    .map(profile -> (profile.equals(found.chosen()) ? "* " : "  ") + profile)
                    .collect(joining("\n")));
  }

  private Profiles profiles() {
    return new Profiles(Home.chosenProfile(environment), Home.profiles(environment));
  }
}

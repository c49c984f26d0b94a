package dev.selvedge.runtime.admin;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.runtime.db.DeletedDataEraser;
import dev.selvedge.runtime.secrets.SecretStore;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The {@code secret} commands. None of them gives a value back. */
final class SecretTools {
  record Value(
      @Doc("The name by which it will be referred to") String name,
      @Doc("The secret itself") String value) {}

  record Name(@Doc("The secret's name") @Positional("NAME") String name) {}

  record Listed(@Doc("The stored secrets, by name") List<SecretStore.Stored> secrets) {}

  private final SecretStore secrets;

  private final DeletedDataEraser eraser;

  SecretTools(SecretStore secrets, DeletedDataEraser eraser) {
    this.eraser = eraser;
    this.secrets = secrets;
  }

  Tool<Value, Name> set() {
    return Tool.named("set_secret", Value.class, Name.class)
        .description("Stores a secret under a name, encrypted with the home's key.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
        .text(stored -> "Stored the secret " + stored.name() + ".")
        .handler(
            (input, call) -> {
              boolean replaces =
                  secrets.list().stream().anyMatch(old -> old.name().equals(input.name()));
              secrets.put(input.name(), input.value());
              if (replaces) {
                eraser.erase(true);
              }
              call.describeEvent(new Name(input.name()));
              return new Name(input.name());
            });
  }

  Tool<Tool.NoInput, Listed> list() {
    return Tool.named("list_secrets", Tool.NoInput.class, Listed.class)
        .description("Lists the names of the stored secrets.")
        .effect(Effect.READ)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS)
        .command("secret list", "List the names of the stored secrets.", "secret list")
        .view(
            listed ->
                listed.secrets().isEmpty()
                    ? new View().hint("No secret is stored; add one", "selvedge secret set NAME")
                    : new View()
                        .table(
                            List.of("NAME", "CHANGED"),
                            listed.secrets(),
                            secret ->
                                List.of(
                                    Tone.STRONG.of(secret.name()),
                                    Tone.PLAIN.of(
                                        secret
                                            .changedAt()
                                            .truncatedTo(ChronoUnit.SECONDS)
                                            .toString()))))
        .handler((_, _) -> new Listed(secrets.list()));
  }

  Tool<Name, Name> delete() {
    return Tool.named("delete_secret", Name.class, Name.class)
        .description("Deletes a stored secret.")
        .effect(Effect.DESTRUCTIVE)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS)
        .command("secret delete", "Delete a stored secret.", "secret delete gitea-token")
        .text(deleted -> "Deleted the secret " + deleted.name() + ".")
        .handler(
            (input, call) -> {
              if (!secrets.delete(input.name())) {
                throw ToolError.notFound(
                    "No such secret is stored. `selvedge secret list` names them.");
              }
              eraser.erase(true);
              call.describeEvent(input);
              return input;
            });
  }
}

package dev.selvedge.runtime.dispatch;

import static java.util.stream.Collectors.joining;

import com.networknt.schema.Error;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import java.util.List;
import java.util.Locale;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Holds arguments to a JSON Schema. Only a call to a discovered tool loads the validator. */
final class SchemaCheck {
  private static final int FAULTS_SHOWN = 5;

  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12,
          registry ->
              registry
                  .schemaCacheEnabled(false)
                  .schemaRegistryConfig(
                      SchemaRegistryConfig.builder().locale(Locale.ENGLISH).build())
                  .schemaLoader(loader -> loader.fetchRemoteResources(false).block(_ -> true)));

  private SchemaCheck() {}

  static ObjectNode checked(String tool, ObjectNode schema, JsonNode arguments) {
    if (!(arguments instanceof ObjectNode object)) {
      throw ToolError.invalid("The arguments of " + tool + " must be a JSON object.");
    }
    List<Error> faults = faults(tool, schema, object);
    if (!faults.isEmpty()) {
      throw ToolError.invalid(
          "The arguments do not fit the schema of "
              + tool
              + ": "
              + faults.stream().limit(FAULTS_SHOWN).map(SchemaCheck::say).collect(joining("; "))
              + ".");
    }
    return object;
  }

  /** A schema that is faulty, or refers to another document, leaves the checking to its tool. */
  private static List<Error> faults(String tool, ObjectNode schema, ObjectNode arguments) {
    try {
      return SCHEMAS.getSchema(schema).validate(arguments);
    } catch (RuntimeException | StackOverflowError e) {
      LoggerFactory.getLogger(SchemaCheck.class)
          .debug("The schema of {} cannot be applied: {}", tool, e.toString());
      return List.of();
    }
  }

  private static String say(Error fault) {
    String place = fault.getInstanceLocation().toString().replaceFirst("^/", "");
    return Texts.shorten((place.isEmpty() ? "" : "'" + place + "': ") + fault.getMessage(), 300);
  }
}

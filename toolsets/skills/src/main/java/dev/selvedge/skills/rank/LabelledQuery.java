package dev.selvedge.skills.rank;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Range;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.JsonLines;
import dev.selvedge.skills.catalog.Skill;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One line of a file of queries with their right answers.
 *
 * @param relevant skills as {@code source:path} or {@code source@skill}; empty if none should be
 *     offered
 * @param groups {@code relevant} split into distinct skills, each with its copies
 */
public record LabelledQuery(
    @Doc("The set that it is counted in") @Nullable String set,
    @Doc("The task") @Range(max = FindSkill.MAX_QUERY) String query,
    @Doc("Keywords to search with it") List<String> keywords,
    @Doc("The skills that answer it") List<String> relevant,
    @Doc("Those skills, with copies together") List<List<String>> groups) {
  private static final int MAX_LINE = 4 << 20;

  /** A line that could not be used. */
  public record Problem(@Doc("Its number") long line, @Doc("What is wrong") String reason) {}

  /** Reads every usable line, and adds each other one to {@code problems}. */
  public static List<LabelledQuery> read(Path file, List<Problem> problems) {
    List<LabelledQuery> queries = new ArrayList<>();
    try {
      JsonLines.read(
          file,
          MAX_LINE,
          new JsonLines.Listener() {
            @Override
            public void value(long line, JsonNode value) {
              try {
                LabelledQuery query = Binder.TOLERANT.bind(value, LabelledQuery.class, "");
                if (value.has("relevant")) {
                  queries.add(query);
                } else {
                  problem(line, "'relevant' is required; an empty list says that no skill fits.");
                }
              } catch (ToolError e) {
                problem(line, e.getMessage());
              }
            }

            @Override
            public void problem(long line, String reason) {
              problems.add(new Problem(line, reason));
            }
          });
    } catch (IOException e) {
      throw ToolError.io("read " + file, e);
    }
    return queries;
  }

  /** Every name by which a label may mean this skill. */
  public static Stream<String> namesOf(Skill skill) {
    return Stream.of(skill.source() + ":" + skill.path(), skill.ref().toString());
  }
}

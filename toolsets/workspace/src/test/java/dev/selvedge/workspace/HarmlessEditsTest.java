package dev.selvedge.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HarmlessEditsTest extends AtDesk {
  private static final String SHOP =
      "def pay(order):\n    if order.ok:\n        charge(order)\n    log(order)\n";

  private Result patch(String file, String hunk) {
    return desk.model(
        "apply_patch",
        "patch",
        "*** Begin Patch\n*** Update File: " + file + "\n@@\n" + hunk + "*** End Patch");
  }

  @Test
  void aHunkWithOtherIndentationTakesTheFiles() throws IOException {
    Path shop = desk.write("shop.py", SHOP);
    patch("shop.py", "-    charge(order)\n+    check(order)\n+    charge(order, 2)\n").orThrow();
    assertThat(shop)
        .hasContent(SHOP.replace("charge(order)", "check(order)\n        charge(order, 2)"));

    Path make = desk.write("Makefile", "all:\n\tcc a.c\n");
    patch("Makefile", " all:\n-    cc a.c\n+    cc b.c\n+    strip a.out\n+clean:\n").orThrow();
    assertThat(make).hasContent("all:\n\tcc b.c\n\tstrip a.out\nclean:\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "     if order.ok:\n-    charge(order)\n+    charge(order, 2)\n",
        "   if order.ok:\n     charge(order)\n+      deeper()\n",
        "     charge(order)\n+  shallower()\n",
        "         if order.ok:\n-    charge(order)\n+    charge(order, 2)\n"
      })
  void aHunkWhoseLinesHaveNoCertainPlaceIsRefused(String hunk) throws IOException {
    Path shop = desk.write("shop.py", SHOP);
    assertThat(patch("shop.py", hunk).text()).contains("indented otherwise");
    assertThat(shop).hasContent(SHOP);
  }

  @Test
  void aHunkIndentedInAnyOtherWayGivesTheMeantFileOrNone() {
    Property.check(
        150,
        random -> {
          List<String> units = List.of("  ", "    ", "\t");
          String unit = Property.oneOf(random, units);
          String other = Property.oneOf(random, units);
          String margin = other.repeat(random.nextInt(2));
          StringBuilder before = new StringBuilder();
          StringBuilder meant = new StringBuilder();
          StringBuilder hunk = new StringBuilder();
          for (int line = 0; line < 7; line++) {
            // The first two lines differ in depth, since one level cannot show the unit.
            int depth = line < 2 ? line : random.nextInt(4);
            char sign = line < 2 ? ' ' : " -+".charAt(random.nextInt(3));
            String real = unit.repeat(depth) + "line" + line + "\n";
            before.append(sign == '+' ? "" : real);
            meant.append(sign == '-' ? "" : real);
            hunk.append(sign)
                .append(margin)
                .append(other.repeat(depth))
                .append("line")
                .append(line)
                .append('\n');
          }
          Path file = desk.write("f", before.toString());
          boolean applied = patch("f", hunk.toString()) instanceof Result.Success;
          assertThat(Files.readString(file)).isEqualTo((applied ? meant : before).toString());
          assertThat(applied || !other.equals(unit)).isTrue();
        });
  }

  @Test
  void aReplacementThatWouldLeaveItsBlockIsRefused() throws IOException {
    Path shop = desk.write("shop.py", SHOP);
    assertThat(
            desk.refusal(
                "patch",
                "path",
                "shop.py",
                "old_string",
                "    charge(order)",
                "new_string",
                "    check(order)\n    charge(order)"))
        .contains("Line 3", "leave its block");
    desk.text(
        "patch",
        "path",
        "shop.py",
        "old_string",
        "charge(order)",
        "new_string",
        "check(order)\n        charge(order)");
    assertThat(shop).content().contains("        check(order)\n        charge(order)\n");
  }

  @Test
  void onlyAFileThatTheModelKnowsIsReplaced() throws IOException {
    Path file = desk.write("a.txt", "1\n2\n3\n");
    Object[] write = {"path", "a.txt", "content", "new\n"};
    assertThat(desk.refusal("write_file", write)).contains("have not read it");
    desk.text("patch", "path", "a.txt", "old_string", "1", "new_string", "one");
    desk.text("read_file", "path", "a.txt", "limit", 2);
    assertThat(desk.refusal("write_file", write)).contains("from line 3");
    desk.text("read_file", "path", "a.txt", "offset", 3);
    desk.write("a.txt", "the user's\n");
    assertThat(desk.refusal("write_file", write)).contains("changed since");
    desk.text("read_file", "path", "a.txt");
    desk.connection = "talk/1";
    desk.refusal("write_file", write);
    assertThat(file).hasContent("the user's\n");
    desk.connection = "talk";
    desk.text("patch", "path", "a.txt", "old_string", "user", "new_string", "owner");
    desk.text("write_file", write);
    desk.text("write_file", "path", "a.txt", "content", "again\n");
    assertThat(file).hasContent("again\n");
  }

  @Test
  void reviewShowsTheDiffFirstAndPlanChangesNothing() throws IOException {
    Path file = desk.write("a.txt", "old\n");
    Object[] edit = {"path", "a.txt", "old_string", "old", "new_string", "new"};
    desk.owner("set_workspace_mode", "mode", "review");
    desk.personSays(false);
    assertThat(desk.refusal("patch", edit)).contains("declined");
    assertThat(desk.questions).singleElement().asString().contains("-old\n+new");
    desk.personSays(true);
    desk.owner("set_workspace_mode", "mode", "plan");
    desk.refusal("patch", edit);
    if (desk.hasSandbox()) {
      assertThat(desk.run("rm a.txt")).contains("Read-only");
      assertThat(desk.refusal("terminal", "command", "rm a.txt", "unsandboxed", true))
          .contains("plan mode");
    }
    assertThat(file).hasContent("old\n");
    desk.owner("set_workspace_mode", "mode", "review");
    desk.text("patch", edit);
    assertThat(file).hasContent("new\n");
  }

  @Test
  void theDiffHasChangedAndNewFilesAndNoCredential() throws IOException {
    GitRepository repository = new GitRepository(desk.project);
    desk.write("a.txt", "old\n");
    assertThat(desk.owner("workspace_diff").path("diff").asString()).contains("+old");
    repository.commit();
    desk.write("a.txt", "new\n");
    repository.git("config", "filter.planted.clean", "touch ../ran; cat");
    repository.git("config", "filter.planted.required", "true");
    desk.write(".gitattributes", "* filter=planted\n");
    desk.write("b c.txt", "password=hunter22\n");
    assertThat(desk.owner("workspace_diff").path("diff").asString())
        .contains("-old\n+new", "b c.txt", "+password=")
        .doesNotContain("hunter22");
    assertThat(desk.home.resolve("ran")).doesNotExist();
  }
}

package dev.selvedge.tui;

import dev.selvedge.agent.loop.AvailableTools;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Tool;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import java.util.List;
import java.util.stream.Stream;

/** {@code /tools}: what the model can call now. */
record ToolBrowser(SlashCommandContext context, AvailableTools toolbox) {
  void open() {

    List<RegisteredTool> listed = toolbox.listed();
    List<BrowserRows.Row> rows =
        Stream.concat(listed.stream(), toolbox.all().stream())
            .distinct()
            .map(each -> row(each, listed.contains(each)))
            .toList();
    context
        .browser(
            listed.size()
                + " tools are listed to the model, and it can find "
                + (rows.size() - listed.size())
                + " more",
            BrowserRows.of(() -> rows))
        .pane("Details", row -> DetailsPane.of(row, "toolset", "effect", "offered"))
        .pane("Arguments", ToolBrowser::arguments)
        .run();
  }

  private static BrowserRows.Row row(RegisteredTool listing, boolean listed) {
    Tool<?, ?> tool = listing.tool();
    return new BrowserRows.Row(
        tool.name(),
        listing.toolset(),
        Json.object()
            .put("description", tool.description())
            .put("toolset", listing.toolset())
            .put("effect", JsonShape.nameOf(tool.effect()))
            .put("offered", listed ? "in every request" : "by search")
            .set("schema", listing.inputSchema(Caller.owner())));
  }

  private static View arguments(BrowserRows.Row row) {
    View view = new View();
    row.facts()
        .at("/schema/properties")
        .forEachEntry(
            (name, schema) ->
                view.line(
                    Tone.CODE.of(name),
                    Tone.PLAIN.of("  " + schema.path("description").asString(""))));
    return view.blocks().isEmpty() ? view.line("It takes none.") : view;
  }
}

package dev.selvedge.server;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Job;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Migration;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.SignInGate;
import dev.selvedge.api.web.SignInGate.Rule;
import dev.selvedge.api.web.SignInLinks;
import dev.selvedge.server.access.ApiKey;
import dev.selvedge.server.access.ApiKeyStore;
import dev.selvedge.server.access.CallerTools;
import dev.selvedge.server.access.KeyTools;
import dev.selvedge.server.access.SignInLinkIssuer;
import dev.selvedge.server.gate.Gate;
import dev.selvedge.server.http.ListRefusals;
import dev.selvedge.server.jobs.JobTools;
import dev.selvedge.server.oauth.ConnectionTools;
import dev.selvedge.server.pages.AdminPages;
import dev.selvedge.server.pages.ConnectionsPage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The server as a toolset, so that its keys, tables and settings go through the dispatcher. */
public final class ServerToolset implements Toolset, SignInGate, SignInLinks {
  public static final String NAME = "server";

  private final ToolsetContext context;

  public ServerToolset(ToolsetContext context) {
    this.context = context;
  }

  @Override
  public List<Tool<?, ?>> tools() {
    List<Tool<?, ?>> tools = new ArrayList<>(new KeyTools(context).tools());
    tools.addAll(new CallerTools(context).tools());
    tools.addAll(new ConnectionTools(context).tools());
    tools.addAll(new JobTools(context).tools());
    tools.add(new ListRefusals(context).tool());
    return tools;
  }

  @Override
  public Map<String, String> commandGroups() {
    return Map.of(
        "key", "Manage the keys of a team server.", "auth", "Sign in to a team server, or out.");
  }

  @Override
  public List<Setting<?>> settings() {
    return ServerSettings.ALL;
  }

  @Override
  public List<Migration> migrations() {
    return List.of(new Migration(ServerToolset.class, "1-server.sql"));
  }

  @Override
  public List<Route> routes() {
    return Stream.concat(ConnectionsPage.routes().stream(), AdminPages.routes().stream()).toList();
  }

  @Override
  public Optional<String> nameOf(String caller) {
    return new ApiKeyStore(context.database(), context.clock()).of(caller).map(ApiKey::name);
  }

  @Override
  public List<Job> jobs() {
    return List.of(JobTools.PRUNING);
  }

  @Override
  public Optional<String> to(String path, Caller caller) {
    return new SignInLinkIssuer(context).to(path, caller);
  }

  @Override
  public Running openGate(int port, Function<String, Optional<Rule>> rules) {
    return new Gate(context, port, rules);
  }
}

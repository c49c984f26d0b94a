package dev.selvedge.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.selvedge.api.Surface;
import dev.selvedge.runtime.Core;
import java.net.HttpURLConnection;
import java.net.URL;
import java.net.http.HttpClient;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Holds the arrows that docs/architecture.md draws. */
class ArchitectureTest {
  private static final String ROOT = "dev.selvedge.";
  private static final String IO = ROOT + "io..";
  private static final Set<String> FOR_A_TOOLSET =
      Set.of("api", "formats", "io", "search", "audit", "sources", "html");

  /** What each module may use besides itself. One that is not named here is a toolset. */
  private static final Map<String, Set<String>> ARROWS =
      Map.ofEntries(
          entry("api", Set.of()),
          entry("html", Set.of("api")),
          entry("formats", Set.of("api")),
          entry("io", Set.of("api", "formats")),
          entry("search", Set.of("api", "formats", "io")),
          entry("audit", Set.of("api", "formats")),
          entry("sources", Set.of("api", "formats", "io")),
          entry("runtime", Set.of("api", "formats", "io")),
          entry("mcp", Set.of("api", "formats", "io", "runtime")),
          entry("server", Set.of("api", "html", "formats", "io", "runtime", "mcp")),
          entry("agent", Set.of("api", "formats", "io", "runtime", "mcp", "server")),
          entry("tui", Set.of("api", "formats", "io", "runtime", "agent")),
          entry("channels", Set.of("api", "formats", "io", "runtime", "server", "agent")));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("/testkit/"))
          .importPackages("dev.selvedge");

  private static String moduleOf(JavaClass type) {
    return type.getPackageName().substring(ROOT.length()).replaceFirst("\\..*", "");
  }

  @Test
  void modulesUseOnlyWhatTheirArrowsAllow() {
    assertThat(CLASSES.stream().map(ArchitectureTest::moduleOf))
        .contains("api", "runtime", "skills", "mcp");
    assertThat(
            CLASSES.stream()
                .filter(type -> !moduleOf(type).equals("cli"))
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT)))
        .allSatisfy(
            use -> {
              String from = moduleOf(use.getOriginClass());
              String to = moduleOf(use.getTargetClass());
              assertThat(from.equals(to) || ARROWS.getOrDefault(from, FOR_A_TOOLSET).contains(to))
                  .as(use.getDescription())
                  .isTrue();
            });
  }

  @Test
  void noToolsetAsksHowACallArrived() {
    noClasses()
        .that(
            describe(
                "are a toolset's",
                (JavaClass type) ->
                    !ARROWS.containsKey(moduleOf(type)) && !moduleOf(type).equals("cli")))
        .should()
        .accessClassesThat()
        .belongToAnyOf(Surface.class)
        .check(CLASSES);
  }

  @Test
  void theGatewaysLayersAndTheCoreHaveNoCycle() {
    slices().matching("dev.selvedge.gateway.(*)..").should().beFreeOfCycles().check(CLASSES);
    noClasses()
        .that()
        .resideInAPackage("dev.selvedge.runtime.*")
        .should()
        .dependOnClassesThat()
        .areAssignableTo(Core.class)
        .check(CLASSES);
  }

  @Test
  void onlyTheCommandLineTouchesTheProcessStreams() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.selvedge.cli..")
        .and()
        // Programs of their own.
        .doNotHaveFullyQualifiedName(ROOT + "workspace.network.Relay")
        .and()
        .doNotHaveFullyQualifiedName(ROOT + "apps.run.StaticSite")
        .should()
        .accessField(System.class, "out")
        .orShould()
        .callMethod(System.class, "exit", int.class)
        .check(CLASSES);
  }

  @Test
  void onlyTheIoLayerSendsRequests() {
    noClasses()
        .that()
        .resideOutsideOfPackage(IO)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.hc..", "org.eclipse.jetty.client..", "dev.failsafe..")
        .orShould()
        .dependOnClassesThat()
        .areAssignableTo(HttpURLConnection.class)
        .orShould()
        .callMethodWhere(calls(HttpClient.class, ".*"))
        .orShould()
        .callMethodWhere(calls(HttpClient.Builder.class, ".*"))
        .orShould()
        .callMethodWhere(calls(URL.class, "openStream|openConnection|getContent"))
        .check(CLASSES);
  }

  @Test
  void onlyTheIoLayerStartsProcesses() {
    noClasses()
        .that()
        .resideOutsideOfPackage(IO)
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(ProcessBuilder.class)
        .orShould()
        .callMethodWhere(calls(Runtime.class, "exec"))
        .check(CLASSES);
  }

  private static DescribedPredicate<JavaMethodCall> calls(Class<?> owner, String names) {
    return DescribedPredicate.describe(
        owner.getName() + " " + names,
        call -> call.getTargetOwner().isEquivalentTo(owner) && call.getName().matches(names));
  }

  @Test
  void everyPackageSaysItsJob() {
    assertThat(CLASSES.stream().map(JavaClass::getPackageName).distinct())
        .allSatisfy(name -> assertThat(CLASSES.contain(name + ".package-info")).as(name).isTrue());
  }
}

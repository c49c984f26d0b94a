package dev.selvedge.gateway.find;

import dev.selvedge.gateway.apis.ConnectedApi;
import dev.selvedge.gateway.spec.Operation;
import dev.selvedge.gateway.spec.OperationName;
import dev.selvedge.search.text.TermTokenizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Works out which reads yield the ids that an operation needs, from the shapes of paths alone. */
final class IdLookupFinder {
  private static final Set<String> OWN_ACCOUNT = Set.of("me", "user", "self", "whoami");
  private static final Set<String> SEARCHING = Set.of("search", "find", "lookup");
  private static final Set<String> ID_WORDS =
      Set.of("id", "ids", "uri", "uris", "number", "name", "key", "slug", "uuid", "pk", "index");

  /** A read, with the parameter whose value it yields. */
  record Supplier(OperationName route, String parameter) {}

  /** A GET with the stems of its path's literal segments. */
  private record Read(OperationName route, List<String> nouns, int variables) {}

  private final ConnectedApi service;
  private final List<Read> reads;

  IdLookupFinder(ConnectedApi service) {
    this.service = service;
    this.reads =
        service.spec().routes().all().stream()
            .filter(route -> route.method().equals("GET") && !route.path().strip().endsWith("}"))
            .map(
                route ->
                    new Read(
                        route,
                        route.segments().stream()
                            .filter(segment -> !segment.contains("{"))
                            .map(IdLookupFinder::stem)
                            .toList(),
                        OperationName.variablesOf(route.path()).size()))
            .filter(read -> !read.nouns().isEmpty())
            .toList();
  }

  /** For each id that the route needs, its likely suppliers, the likeliest first. */
  List<List<Supplier>> of(OperationName route) {
    List<List<Supplier>> needs = new ArrayList<>();
    List<String> segments = route.segments();
    for (int i = 1; i < segments.size(); i++) {
      if (segments.get(i).startsWith("{") && !segments.get(i - 1).startsWith("{")) {
        needs.add(
            find(
                OperationName.variablesOf(segments.get(i)).stream().findFirst().orElse(""),
                stem(segments.get(i - 1)),
                segments.subList(0, i),
                route));
      }
    }
    for (Operation.Parameter parameter :
        service.spec().operation(route).parametersIn(Operation.Place.QUERY)) {
      List<String> words = TermTokenizer.of(OperationIndex.words(parameter.name()));
      String listed = service.profile().idSources().get(parameter.name());
      if (listed != null && parameter.required()) {
        needs.add(
            reads.stream()
                .filter(read -> read.route().path().equals(listed))
                .map(read -> new Supplier(read.route(), parameter.name()))
                .toList());
      } else if (parameter.required()
          && !words.isEmpty()
          && ID_WORDS.contains(words.getLast())
          && !segments.isEmpty()) {
        needs.add(
            find(
                parameter.name(),
                stem(words.size() > 1 ? words.get(words.size() - 2) : segments.getLast()),
                List.of(),
                route));
      }
    }
    return needs.stream().filter(found -> !found.isEmpty()).toList();
  }

  private List<Supplier> find(
      String parameter, String noun, List<String> collection, OperationName needy) {
    record Ranked(OperationName route, int rank) {}
    return reads.stream()
        .filter(read -> !read.route().equals(needy))
        .map(read -> new Ranked(read.route(), rank(read, noun, collection)))
        .filter(ranked -> ranked.rank() > 0)
        .sorted(
            Comparator.comparingInt(Ranked::rank)
                .thenComparingInt(ranked -> ranked.route().path().length()))
        .limit(2)
        .map(ranked -> new Supplier(ranked.route(), parameter))
        .toList();
  }

  /** Zero for a read that does not supply the noun; otherwise lower is likelier. */
  private static int rank(Read read, String noun, List<String> collection) {
    List<String> nouns = read.nouns();
    boolean searches = nouns.stream().anyMatch(SEARCHING::contains);
    if (read.variables() > 0) {
      return read.route().segments().equals(collection) ? 2 : 0;
    }
    if (searches && nouns.contains(noun)) {
      return 1;
    }
    if (nouns.size() == 1 && noun.equals("user") && OWN_ACCOUNT.contains(nouns.getFirst())) {
      return 1;
    }
    if (read.route().segments().equals(collection)
        || (nouns.size() == 2
            && OWN_ACCOUNT.contains(nouns.getFirst())
            && nouns.getLast().equals(noun))) {
      return 2;
    }
    return searches && nouns.size() == 1
        ? 3
        : nouns.size() <= 3 && nouns.getLast().equals(noun) && collection.isEmpty() ? 4 : 0;
  }

  private static String stem(String segment) {
    String word = segment.toLowerCase(Locale.ROOT).strip();
    return word.replaceFirst("ies$", "y")
        .replaceFirst("(?<=[a-z]{2}[^s])s$", "")
        .replaceFirst("ie$", "y");
  }
}

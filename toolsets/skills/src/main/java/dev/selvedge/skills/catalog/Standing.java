package dev.selvedge.skills.catalog;

import dev.selvedge.api.Doc;
import dev.selvedge.api.View;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Texts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The separate facts behind a skill's verdict. */
public record Standing(
    @Doc("What the audit alone says") Verdict audit,
    @Doc("Why policy withholds it") List<String> objections,
    @Doc("The waivers in force, each with who decided and why") List<String> waivers) {

  /** The audit's result, where a skill's {@code standing} is absent because it decided alone. */
  public static Verdict auditOf(Verdict verdict, @Nullable Standing standing) {
    return standing == null ? verdict : standing.audit();
  }

  /** Such as "pass", or "withheld, waived by ada: our own installer". */
  public static String describe(Verdict verdict, @Nullable Standing standing) {
    return JsonShape.nameOf(auditOf(verdict, standing))
        + (standing == null || standing.waivers().isEmpty()
            ? ""
            : ", " + Texts.shorten(String.join("; ", standing.waivers()), 200));
  }

  public static View.Span span(Verdict verdict, @Nullable Standing standing) {
    return VerdictText.span(auditOf(verdict, standing)).tone().of(describe(verdict, standing));
  }
}

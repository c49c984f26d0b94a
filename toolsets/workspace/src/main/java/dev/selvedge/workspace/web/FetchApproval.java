package dev.selvedge.workspace.web;

import dev.selvedge.api.Call;
import dev.selvedge.api.Preview;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.ControlCodes;
import java.net.URI;

/** Asks the person before the agent sends out an address, or words, of the model's own making. */
record FetchApproval(ToolsetContext context, KnownUrls leads) {
  enum When {
    UNSEEN,
    ALWAYS,
    NEVER
  }

  static final Setting<When> WHEN =
      new Setting<>(
          "web.approval",
          When.class,
          When.UNSEEN,
          "When the agent asks before it uses the web: for an unseen address, which came from"
              + " neither you nor a search or page; always; or never");

  /**
   * Returns only if the address may be fetched, and before its name is looked up.
   *
   * @return whether its redirects may be followed too. A trusted host could hand the model's words
   *     on to any other.
   */
  boolean obtainFor(URI address, Call call) {
    When when = when(call);
    if (when == When.NEVER
        || (when == When.UNSEEN && leads.has(call.caller().conversation(), address))) {
      return true;
    }
    if (when == When.UNSEEN && new AddressPolicy(context).isTrusted(address)) {
      return false;
    }
    insist(
        call,
        "Fetch this page?"
            + (when == When.UNSEEN
                ? " (the model wrote the address, which can carry data away)"
                : "")
            + "\n\n"
            + address,
        when == When.UNSEEN
            ? " Addresses from the user, from web_search or from a page need none, if copied"
                + " exactly. The user can list a host in the setting "
                + AddressPolicy.TRUSTED.setting().key()
                + "."
            : "");
    note(call, address.toString());
    return true;
  }

  /** A query goes only to the service that the user chose. */
  void obtainForSearch(String query, Call call) {
    if (when(call) == When.ALWAYS) {
      insist(call, "Search the web for this?\n\n" + ControlCodes.oneLine(query), "");
    }
  }

  /** Notes the addresses in what the web has answered. */
  void note(Call call, String text) {
    if (when(call) == When.UNSEEN) {
      leads.note(call.caller().conversation(), text);
    }
  }

  /** Another host's conversation is hidden from us, so that host does the asking. */
  private When when(Call call) {
    return call.caller().isOwnAgent() ? context.setting(WHEN) : When.NEVER;
  }

  private static void insist(Call call, String question, String advice) {
    call.confirm(Preview.answerOnly(question, advice.strip()));
  }
}

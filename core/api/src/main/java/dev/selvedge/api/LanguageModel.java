package dev.selvedge.api;

/** The model that the user has chosen for the agent, for a toolset that has one question for it. */
public interface LanguageModel {
  boolean isChosen();

  /** The text of one reply. The model is offered no tools. */
  String complete(String instructions, String question);
}

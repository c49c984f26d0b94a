package dev.selvedge.market.study;

import dev.selvedge.api.Doc;
import java.util.Map;

/** What may differ between two runs of one study. */
public record Meta(
    @Doc("hit if the study was run before; only a miss uses the allowance") String cache,
    @Doc("Distinct definitions and measures that this caller has run on this revision")
        long variantsTried,
    @Doc("Paths of pages on the Selvedge server") Map<String, String> links) {}

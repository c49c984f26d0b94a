package dev.selvedge.runtime.backup;

import dev.selvedge.api.Environment;
import dev.selvedge.api.db.Migration;
import dev.selvedge.runtime.db.JdbcDatabase;
import dev.selvedge.runtime.home.Home;
import dev.selvedge.runtime.home.Settings;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** All that a home stores, for the tools that handle it as a whole. */
public record Estate(
    Environment environment,
    Home home,
    Settings settings,
    Supplier<JdbcDatabase> database,
    Supplier<Map<String, List<Migration>>> schemas) {}

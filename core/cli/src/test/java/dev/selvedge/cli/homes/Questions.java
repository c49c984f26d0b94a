package dev.selvedge.cli.homes;

import java.util.List;

/** What a release is asked of its {@link SampleHome}. None of it contacts another system. */
final class Questions {
  /** A profile, a tool, a pointer to the part of its answer that must last, and its input. */
  static final List<String> ALL =
      """
      default list_skills /skills {'source':'acme/crafts','limit':0}
      default show_skill / {'skill':'acme/crafts@tidy'}
      default my_activity /
      default list_starred /
      default show_skill_policy /entries
      default show_skill_policy /waivers
      default list_issue_reports /
      default list_skill_versions / {'skill':'own@darn'}
      default find_skill /candidates/0/skill {'query':'$TASK'}
      default use_skill / {'skill':'acme/crafts@knit'}
      default list_secrets /
      default list_keys /
      default list_apis /
      default find_operations /operations/0/summary {'query':'list the pets'}
      default describe_operation / {'method':'POST','path':'/pets'}
      default query_audit / {'tool':'api_write'}
      default report_advisories /advisories/0
      default get_application / {'application':'web'}
      default get_application_history / {'application':'web'}
      default get_application_history / {'application':'site'}
      default rollback_application /changes {'application':'site','to':1,'dry_run':true}
      default list_market_runs /
      default list_instruments / {'full':true}
      default get_report /
      default list_market_sectors /
      default list_market_alerts /
      default run_scan /counts {'document':$STUDY}
      default list_plugins /
      default audit_plugins / {'name':'house-style'}
      default list_mcp_servers /
      default list_sessions /
      default session_search / {'query':'stitches'}
      default memory_read /
      default list_chats /
      default list_pairings /
      default list_webhooks /
      default list_schedules /
      default list_profiles /
      work get_setting /value {'key':'model.default'}
      work list_secrets /
      work memory_read /
      """
          .replace("$TASK", SampleHome.TASK)
          .replace("$STUDY", SampleHome.STUDY.strip())
          .lines()
          .toList();

  private Questions() {}
}

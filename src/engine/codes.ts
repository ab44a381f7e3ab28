// The codes that programs branch on. They are stored and documented, so none is ever renamed.

/** A definition, document, file, option or request that is invalid or past a limit. */
type InputCode =
  | 'bad_archive'
  | 'bad_backup'
  | 'bad_batch'
  | 'bad_bundle'
  | 'bad_csv'
  | 'bad_definition'
  | 'bad_document'
  | 'bad_encoding'
  | 'bad_extension'
  | 'bad_fetch'
  | 'bad_file'
  | 'bad_filter'
  | 'bad_json'
  | 'bad_option'
  | 'bad_pairing_code'
  | 'bad_pattern'
  | 'bad_pdf'
  | 'bad_image'
  | 'bad_replay'
  | 'bad_request'
  | 'bad_selector'
  | 'bad_site'
  | 'bad_sitemap'
  | 'bad_snapshot'
  | 'bad_url'
  | 'bad_xml'
  | 'dtd'
  | 'empty_document'
  | 'invalid_locale'
  | 'invalid_pattern'
  | 'invalid_transform'
  | 'limit'
  | 'no_document'
  | 'no_origin'
  | 'no_start'
  | 'no_text'
  | 'not_a_bundle'
  | 'not_compiled'
  | 'outside_root'
  | 'password_needed'
  | 'password_wrong'
  | 'pattern_failed'
  | 'several_tables'
  | 'source_drift'
  | 'unknown_operation'
  | 'unknown_records'
  | 'unknown_table'
  | 'unsupported_document'
  | 'unsupported_pattern'
  | 'wrong_document'
  | 'wrong_kind'
  | 'xlsx_limit';

/** The browser, a tab or a site did not do what was needed. */
type BrowserCode =
  | 'action_failed'
  | 'browser_lost'
  | 'element_gone'
  | 'engine_stopped'
  | 'fetch_failed'
  | 'left_site'
  | 'no_browser'
  | 'no_display'
  | 'not_a_page'
  | 'not_fetched'
  | 'not_paired'
  | 'not_shown'
  | 'outcome_unknown'
  | 'page_changed'
  | 'page_gone'
  | 'profile_in_use'
  | 'protected_page'
  | 'sign_in_needed'
  | 'site_not_granted'
  | 'target_missing';

/** Stored data is missing, or conflicts with the request. */
type StoreCode =
  | 'command_id_reused'
  | 'definition_changed'
  | 'disk_full'
  | 'name_taken'
  | 'no_definition'
  | 'no_good_run'
  | 'nothing_saved'
  | 'nothing_to_compare'
  | 'parser_definition_archived'
  | 'parser_definition_conflict'
  | 'parser_definition_missing'
  | 'parser_definition_unknown'
  | 'run_missing'
  | 'run_unfinished'
  | 'snapshot_missing'
  | 'wrong_run';

const TRANSIENT_CODES = [
  'disconnected',
  'internal',
  'page_busy',
  'page_unavailable',
  'tab_closed',
  'timeout',
  'unreachable',
] as const;

/** Another attempt may succeed. */
type TransientCode = (typeof TRANSIENT_CODES)[number];

/** A connection or a queue failed, or the work was stopped or found nothing. */
type OtherCode =
  | 'browser_unreachable'
  | 'cut_off'
  | 'hidden_rows'
  | 'no_queue'
  | 'no_redis'
  | 'no_rows'
  | 'not_reviewed'
  | 'nothing_to_suggest'
  | 'other_version'
  | 'port_in_use'
  | 'stopped'
  | 'wrong_secret';

/** The `code` of a `Refusal` or a `Problem`. Work that depends on one value, such as an address, fails with its code. */
export type RefusalCode = InputCode | BrowserCode | StoreCode | TransientCode | OtherCode | ResolutionCode;

/** Why one value is missing: the `code` of a `Resolution`. */
export type ResolutionCode =
  | 'ambiguous'
  | 'ambiguous_overlap'
  | 'bad_encoding'
  | 'bad_json'
  | 'bad_pattern'
  | 'bad_selector'
  | 'bad_url'
  | 'changed_in_run'
  | 'code_as_number'
  | 'condition_false'
  | 'conflict'
  | 'count'
  | 'count_mismatch'
  | 'credentials'
  | 'duplicate_key'
  | 'empty_cell'
  | 'empty_value'
  | 'hidden_text'
  | 'host_not_allowed'
  | 'impossible_date'
  | 'invalid_json'
  | 'json_too_deep'
  | 'leading_zero'
  | 'locale_mismatch'
  | 'missing_key'
  | 'missing_unit'
  | 'mixed_currencies'
  | 'new_column'
  | 'no_attribute'
  | 'no_column'
  | 'no_heading'
  | 'no_match'
  | 'no_number'
  | 'no_records'
  | 'no_region'
  | 'no_selector'
  | 'no_text'
  | 'not_a_boolean'
  | 'not_a_date'
  | 'not_a_number'
  | 'not_a_script'
  | 'not_a_sign'
  | 'not_a_table'
  | 'not_a_url'
  | 'not_an_integer'
  | 'not_elements'
  | 'not_nodes'
  | 'not_number'
  | 'not_scalar'
  | 'not_url'
  | 'nothing_to_read'
  | 'nothing_typed'
  | 'only_example'
  | 'operation_failed'
  | 'other_host'
  | 'output_schema'
  | 'page_mismatch'
  | 'picked_already'
  | 'private_address'
  | 'redirect_loop'
  | 'region_missing'
  | 'required'
  | 'several_values'
  | 'sign_out'
  | 'skipped'
  | 'struck_price'
  | 'total_mismatch'
  | 'unknown_alias'
  | 'unknown_condition'
  | 'unread_details'
  | 'unread_pages'
  | 'value_check';

/** What stands against a run as a whole, or casts doubt on it: the `code` of an `Issue`. */
export type IssueCode =
  // An input that could not be read keeps the code of its refusal.
  | RefusalCode
  | 'action_failed'
  | 'balance_break'
  | 'count_mismatch'
  | 'count_missing'
  | 'cut_off'
  | 'empty_page'
  | 'end_unproven'
  | 'text_recognised'
  | 'values_unsure'
  | 'identity_conflict'
  | 'invalid_expected_count'
  | 'list_changed'
  | 'needs_browser'
  | 'no_effect'
  | 'no_progress'
  | 'not_ready'
  | 'not_saved'
  | 'possible_gap'
  | 'possible_repeat'
  | 'prior_count_threshold'
  | 'retry_exhausted'
  | 'source_error'
  | 'total_mismatch'
  | 'unfinished'
  | 'unread_columns'
  | 'unread_details'
  | 'unread_pages'
  | 'unread_rows'
  | 'unread_section'
  | 'unsettled'
  | 'value_problems'
  | `${'click' | 'duration' | 'item' | 'page'}_limit_exhausted`
  | `drift_${'constant' | 'empty' | 'fallback' | 'fewer_rows'}`
  | `paused_${'asked' | 'challenge' | 'elsewhere' | 'hidden' | 'login' | 'rate_limit' | 'user_acted'}`;

export function isTransient(code: RefusalCode): boolean {
  return TRANSIENT_CODES.some((transient) => transient === code);
}

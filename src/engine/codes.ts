// The codes that programs branch on. They are stored and documented, so none is ever renamed.
// `npm run docs` copies the comment above a code into the manual. A code without one never leaves the panel.

/** A definition, document, file, option or request that is invalid or past a limit. */
type InputCode =
  // A zip, Office, MHTML or gzip file is damaged or cut off
  | 'bad_archive'
  // The backup is damaged or cut off
  | 'bad_backup'
  // A stored run or batch does not have the documented shape
  | 'bad_batch'
  // A file in the bundle is damaged, or is not the one that the run names
  | 'bad_bundle'
  // A quoted value does not end, or a row is longer than its header
  | 'bad_csv'
  // The definition has a mistake, at the place that is named
  | 'bad_definition'
  // The library was given no address, or not one of `bytes`, `text` and `pages`
  | 'bad_document'
  // The text is not valid in its encoding, or the encoding's name is unknown
  | 'bad_encoding'
  // Two operations or rule types have one name
  | 'bad_extension'
  // Your own `fetch` followed a redirect
  | 'bad_fetch'
  // A file in `FACTPIN_HOME` is damaged, or of a later version
  | 'bad_file'
  | 'bad_filter'
  // The JSON is not valid
  | 'bad_json'
  // An option has a value that cannot be used
  | 'bad_option'
  // The pairing code is not whole
  | 'bad_pairing_code'
  | 'bad_pattern'
  // The PDF is cut off, fails its checksums, or has a page that cannot be decoded
  | 'bad_pdf'
  // The picture is cut off or damaged
  | 'bad_image'
  // The file given to `--replay` does not have the documented shape
  | 'bad_replay'
  // The command does not have the documented shape
  | 'bad_request'
  // The CSS or XPath is not valid
  | 'bad_selector'
  | 'bad_site'
  // The Web Scraper sitemap has a mistake
  | 'bad_sitemap'
  // The snapshot file is damaged, or of a later version
  | 'bad_snapshot'
  // The address is not http or https
  | 'bad_url'
  // The XML is not well formed
  | 'bad_xml'
  // The XML declares entities or default values, or has a DOCTYPE in a rules config
  | 'dtd'
  // The file has no content
  | 'empty_document'
  // The locale is not known
  | 'invalid_locale'
  // The pattern is not valid PCRE
  | 'invalid_pattern'
  // A transform has a key that cannot be used
  | 'invalid_transform'
  // The input is past a limit, which the message names
  | 'limit'
  // No document was given, and the definition names no source
  | 'no_document'
  // The rules outcome has no address to cite
  | 'no_origin'
  // There is no address to start at
  | 'no_start'
  // A page has no text that can be read or recognised
  | 'no_text'
  // The zip is no evidence bundle
  | 'not_a_bundle'
  // The definition has not been through `compile`
  | 'not_compiled'
  // The source file is outside `--root`
  | 'outside_root'
  // The PDF is protected
  | 'password_needed'
  // The PDF has another password
  | 'password_wrong'
  // A pattern was too complex to run on a text
  | 'pattern_failed'
  // The format holds one table, and the run has several
  | 'several_tables'
  // A `strict` rules config had failures
  | 'source_drift'
  // The definition needs an operation that is not registered
  | 'unknown_operation'
  // `--records` names no record or table
  | 'unknown_records'
  | 'unknown_table'
  // The kind of file is not read, such as `.doc`, `.xlsb`, RTF or a protected Office file
  | 'unsupported_document'
  // The pattern uses something that JavaScript cannot match as PCRE does
  | 'unsupported_pattern'
  // The file is not what its name or header says, such as a sign-in page saved as a PDF
  | 'wrong_document'
  // The rules config is for another kind of document
  | 'wrong_kind'
  // A value is too long for Excel, or there are too many columns
  | 'xlsx_limit';

/** The browser, a tab or a site did not do what was needed. */
type BrowserCode =
  // A step's element is disabled or of the wrong kind, or the step could not be done
  | 'action_failed'
  // The browser or worker went away during a command that only reads
  | 'browser_lost'
  | 'element_gone'
  // The Worker that reads pages ended unexpectedly
  | 'engine_stopped'
  // The address did not open
  | 'fetch_failed'
  // A step took the tab to another site
  | 'left_site'
  // Chromium did not start
  | 'no_browser'
  // `login` needs a window, and there is no display
  | 'no_display'
  // The tab shows a file, in which nothing can be clicked
  | 'not_a_page'
  // The site did not send the file
  | 'not_fetched'
  // There is no saved pairing code
  | 'not_paired'
  | 'not_shown'
  // The browser or worker went away, so the command's click may have been made
  | 'outcome_unknown'
  | 'page_changed'
  | 'page_gone'
  // The headless profile stayed busy for a minute
  | 'profile_in_use'
  // Chrome lets no extension read this page
  | 'protected_page'
  // Chrome showed its warning for a site without HTTPS in place of the page
  | 'insecure_site'
  // The site asked you to sign in
  | 'sign_in_needed'
  // The site is not allowed to the extension, this program or this profile
  | 'site_not_granted'
  // A step's element is not shown
  | 'target_missing';

/** Stored data is missing, or conflicts with the request. */
type StoreCode =
  // Another command had this id
  | 'command_id_reused'
  // The definition has changed since the run began
  | 'definition_changed'
  // The disk is full, so nothing new was stored
  | 'disk_full'
  | 'name_taken'
  | 'no_definition'
  | 'no_good_run'
  | 'nothing_saved'
  // The two runs have no field in common
  | 'nothing_to_compare'
  // A required definition is archived in the program's registry
  | 'parser_definition_archived'
  // The identity is registered with another body
  | 'parser_definition_conflict'
  // The browser lacks the definition. Send a new command with it attached.
  | 'parser_definition_missing'
  // The program's registry lacks a required definition
  | 'parser_definition_unknown'
  // The run was deleted
  | 'run_missing'
  | 'run_unfinished'
  // The saved page is no longer kept
  | 'snapshot_missing'
  // `append` names a run of another definition, or a single capture
  | 'wrong_run';

const TRANSIENT_CODES = [
  // A part of the extension did not answer
  'disconnected',
  // Factpin met an error of its own
  'internal',
  // The page shows a dialog, or hangs
  'page_busy',
  // The page did not load
  'page_unavailable',
  // The tab is gone
  'tab_closed',
  // No answer came in time
  'timeout',
  // The site could not be reached
  'unreachable',
] as const;

/** Another attempt may succeed. */
type TransientCode = (typeof TRANSIENT_CODES)[number];

/** A connection or a queue failed, or the work was stopped or found nothing. */
type OtherCode =
  // The paired browser is closed
  | 'browser_unreachable'
  // You cut the program off in Settings
  | 'cut_off'
  // The optional packages `bullmq` and `ioredis` are not installed
  | 'no_queue'
  // Redis did not answer
  | 'no_redis'
  // The page has no rows. For one input of several, it does not say so either.
  | 'no_rows'
  // The definition takes steps that you have not yet seen in the panel
  | 'not_reviewed'
  // No list, table or labelled value was found
  | 'nothing_to_suggest'
  // The worker or the extension is of another version than the program
  | 'other_version'
  // Another process is using the pairing
  | 'port_in_use'
  // The work was stopped before a page was read
  | 'stopped'
  // The saved pairing code is not the browser's, or the key is not the one that a profile or a job was encrypted with
  | 'wrong_secret';

/** The `code` of a `Refusal` or a `Problem`. Work that depends on one value, such as an address, fails with its code. */
export type RefusalCode = InputCode | BrowserCode | StoreCode | TransientCode | OtherCode | ResolutionCode;

/** Why one value is missing: the `code` of a `Resolution`. */
export type ResolutionCode =
  // The text has several readings, which the reason names
  | 'ambiguous'
  // Two views of a list without a key could be joined in two ways
  | 'ambiguous_overlap'
  // The value holds a byte that is not valid in the file's encoding
  | 'bad_encoding'
  // A form field holds what passes for a card number, so only dots were stored
  | 'withheld'
  | 'bad_json'
  | 'bad_pattern'
  | 'bad_selector'
  // The link is not http or https
  | 'bad_url'
  // The same key had other values earlier in the run
  | 'changed_in_run'
  // The text is a code, such as `R-100`
  | 'code_as_number'
  // The field's `when` is false
  | 'condition_false'
  // The page gives different values
  | 'conflict'
  // A rules check found too many or too few values
  | 'count'
  | 'count_mismatch'
  // The link holds a user name or password
  | 'credentials'
  // Two rows of one page have the same key
  | 'duplicate_key'
  // A cell of a table projection, or its header, is empty
  | 'empty_cell'
  // The transforms left nothing
  | 'empty_value'
  // Hidden text stands in the middle of the value
  | 'hidden_text'
  // The link leads to a host that is not allowed
  | 'host_not_allowed'
  // There is no such day or time, or the weekday is wrong
  | 'impossible_date'
  // The embedded JSON is not valid
  | 'invalid_json'
  // The embedded JSON nests too deeply
  | 'json_too_deep'
  // The text is a code, such as `0042`
  | 'leading_zero'
  // The text is valid only in another locale
  | 'locale_mismatch'
  // A record or container has no key
  | 'missing_key'
  // The text does not end in the `unit` of its `number` transform
  | 'missing_unit'
  // The parts of an amount differ in currency
  | 'mixed_currencies'
  // The table has a header that is in no field and not in `skippedColumns`
  | 'new_column'
  | 'no_attribute'
  // The table has lost this header
  | 'no_column'
  // No heading stands before the row
  | 'no_heading'
  // The pattern of an `extract` transform found nothing
  | 'no_match'
  // What was clicked for "For each" is no menu, group of links or search box
  | 'no_choices'
  | 'no_number'
  // No record was found
  | 'no_records'
  // The field's Imprint region is not on the page
  | 'no_region'
  | 'no_selector'
  // Nothing could be recognised on a scanned page
  | 'no_text'
  // The page's own data does not have the value, or the rows were not read from it
  | 'not_in_data'
  // The text is not yes or no
  | 'not_a_boolean'
  // The text is no date, or its year is nowhere stated
  | 'not_a_date'
  // The text is no number
  | 'not_a_number'
  // A `jsonScript` rule found something else than a script
  | 'not_a_script'
  // The `sign` is no debit or credit mark
  | 'not_a_sign'
  // The `table` selector found something else
  | 'not_a_table'
  // The text is no address
  | 'not_a_url'
  // The number has a fraction
  | 'not_an_integer'
  // A record's XPath gives text or attributes
  | 'not_elements'
  // Imprint's `extract` needs an XPath that gives nodes
  | 'not_nodes'
  // A fact config's value is no number after its transforms
  | 'not_number'
  // The JSON path ends at a list or an object
  | 'not_scalar'
  // A fact config's value is no address after its transforms
  | 'not_url'
  | 'nothing_to_read'
  | 'nothing_typed'
  | 'only_example'
  // A registered operation failed
  | 'operation_failed'
  // A `url` transform found a link to another host
  | 'other_host'
  // The data does not fit Imprint's `output_schema`
  | 'output_schema'
  // The page is not one that the definition matches
  | 'page_mismatch'
  | 'picked_already'
  // The link leads to a private address that you did not allow
  | 'private_address'
  // The link redirects too often
  | 'redirect_loop'
  // A required Imprint region is not on the page
  | 'region_missing'
  // A required value is not on the page
  | 'required'
  // A fact config's field matched more than once
  | 'several_values'
  // The link would sign you out, so it was not opened
  | 'sign_out'
  // A table projection's `skip` left the row out
  | 'skipped'
  // Several prices stand beside a struck one
  | 'struck_price'
  // The column does not add up to the total
  | 'total_mismatch'
  // An `enum` transform does not list the text
  | 'unknown_alias'
  // A condition depends on a value that could not be read
  | 'unknown_condition'
  | 'unread_details'
  | 'unread_pages'
  // A rules check failed for this value
  | 'value_check';

/**
 * What stands against a run as a whole, or casts doubt on it: the `code` of an `Issue`. An input that could not
 * be read keeps the code of its refusal. † marks what a count that agrees will lift.
 */
export type IssueCode =
  | RefusalCode
  // One of the definition's steps could not be done
  | 'action_failed'
  // The amounts do not agree with the statement's balances
  | 'balance_break'
  // Doubt: some amounts have no sign, and the balances do not show which way they go
  | 'sign_unknown'
  // The rows do not agree with the site's count
  | 'count_mismatch'
  // `expectedCount` found nothing. On a list of one page, this is only a doubt.
  | 'count_missing'
  // The document ends in the middle of its markup, or of a row
  | 'cut_off'
  // An empty page stands between full ones, or Next led to one †
  | 'empty_page'
  // Doubt: rows or columns of the page's own data could not be checked against drawn ones
  | 'data_unchecked'
  // Doubt: nothing shows where the list ends
  | 'end_unproven'
  // Doubt: a workbook's table has hidden or filtered rows
  | 'hidden_rows'
  // Doubt: the selector leaves out rows that are built like the others and have another class †
  | 'similar_rows'
  // Doubt: some cells of a grid stand under no header, in rows that lack a cell under one
  | 'stray_cells'
  // Credit marks made an amount negative on some pages and positive on others
  | 'mixed_signs'
  // Doubt: the text comes from a scan or a picture, and no balance proves its amounts
  | 'text_recognised'
  // Doubt: some recognised values are marked as unsure
  | 'values_unsure'
  // In a crawl config, one key stands under two parents
  | 'identity_conflict'
  // A menu, or an option that `only` names, is not on the page
  | 'input_missing'
  // After a choice, the page did not show that input
  | 'input_not_shown'
  // Doubt: an input begins with the same rows as another
  | 'input_repeats'
  // The definition has `forEach`, and only one page was read
  | 'unread_inputs'
  // A crawl config's count pattern did not give a number
  | 'invalid_expected_count'
  // The list kept changing, or was another one after an interruption
  | 'list_changed'
  // The next step is a click or a scroll, and there is no browser
  | 'needs_browser'
  // A click or a choice changed nothing and sent no request
  | 'no_effect'
  // A click added nothing, or the next page showed rows that were read already †
  | 'no_progress'
  // The page never showed `ready` †
  | 'not_ready'
  // Reading again needed a page that was never saved
  | 'not_saved'
  // Two successive views of a scrolled list share no row †
  | 'possible_gap'
  // Doubt: a page begins with the last rows of the one before, and there is no key or count
  | 'possible_repeat'
  // A crawl config found far fewer items than `priorCount`
  | 'prior_count_threshold'
  // The network, a 408, a 429 or a server error defeated every attempt
  | 'retry_exhausted'
  // A 404, an address that may not be opened, or a document that cannot be read
  | 'source_error'
  // A column does not add up to the page's total
  | 'total_mismatch'
  // The run was still going, or was interrupted
  | 'unfinished'
  // A grid has columns that it did not draw
  | 'unread_columns'
  // The rows link to detail pages that were not read
  | 'unread_details'
  // The list has pages before or after those that were read
  | 'unread_pages'
  // The page gives only an estimate of its rows, or keeps room for rows that it did not draw
  | 'unread_rows'
  // The page says that it shows only the first so many rows
  | 'capped_list'
  // A further table or section of the same shape was not read
  | 'unread_section'
  // The page was still loading or changing when it was read †
  | 'unsettled'
  // Some values are missing, unreadable or in conflict
  | 'value_problems'
  // `limits.maxClicks` was reached
  | 'click_limit_exhausted'
  // `limits.maxDurationSeconds` was reached
  | 'duration_limit_exhausted'
  // `limits.maxItems` was reached
  | 'item_limit_exhausted'
  // `limits.maxPages` was reached
  | 'page_limit_exhausted'
  // A column that used to vary has one value
  | 'drift_constant'
  // Two columns have each other's values
  | 'drift_swapped'
  // A column that used to have values is empty
  | 'drift_empty'
  // Doubt: a fallback selector was used
  | 'drift_fallback'
  // Doubt: the list is much shorter than it was
  | 'drift_fewer_rows'
  // The run was paused or stopped with pages waiting
  | 'paused_asked'
  // The site asked for proof that you are a person
  | 'paused_challenge'
  // A page led to a host that is not allowed
  | 'paused_elsewhere'
  // The tab must be scrolled, and is hidden
  | 'paused_hidden'
  // The site asked you to sign in
  | 'paused_login'
  // The site asked for a wait of over five minutes
  | 'paused_rate_limit'
  // You used the page while its list was being read
  | 'paused_user_acted';

export function isTransient(code: RefusalCode): boolean {
  return TRANSIENT_CODES.some((transient) => transient === code);
}

/**
 * {@code .htaccess} files, with the meaning that Apache 2.4 and mod_php give them.
 *
 * <p>A file becomes a {@code Scope}, which has a part for each topic and never changes once it is
 * read. Apache merges scopes; here each topic folds the list of those that apply.
 *
 * <ul>
 *   <li>Reading: {@code ScopeCache} has {@code DirectiveReader} parse a file, and {@code
 *       ScopeReader} give each directive to its topic.
 *   <li>Deciding: {@code Htaccess} is the entry. A {@code Journey} follows a request through its
 *       rewrites, and {@code Rounds} takes each {@code Visit} through Apache's phases. The {@code
 *       Amendment} then applies the result to the request and its response.
 *   <li>The topics, mostly one for each of Apache's modules: {@code Access}, {@code Rewriting},
 *       {@code Redirects}, {@code Documents}, {@code HeaderRules}, {@code Expiry}, {@code Types},
 *       {@code Environment}, {@code PhpValues} and {@code Options}.
 * </ul>
 *
 * <p>As in Apache, text is bytes: every string here has one character for each, file names too.
 * Free of servlet types; any thread may enter.
 */
package dev.oxphp.servlet.htaccess;

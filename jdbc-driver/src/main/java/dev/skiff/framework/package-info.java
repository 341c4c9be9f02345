/**
 * Plug-ins by which frameworks know Skiff from its URL, a subpackage for each. Only its framework's service loader names a plug-in, so a
 * host without that framework never loads it. They use Skiff through JDBC and SQL alone.
 */
package dev.skiff.framework;

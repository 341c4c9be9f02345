/**
 * What the tests of the whole product share: a connection, a new JVM, and one text form for rows. This module's test jar carries
 * the package to {@code tck-tests}, which adds the helpers that need a peer.
 */
package dev.skiff.tck;

/** HDFS, and any other Hadoop file system on the class path. A commit is a rename that does not replace. */
package dev.skiff.storage.fs.hadoop;

/** Warehouses on S3 and HDFS. SeaweedFS and a real HDFS take part only in the profile {@code integration}. */
package dev.skiff.tck.storage;

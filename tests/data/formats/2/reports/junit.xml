<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="grader judge" tests="2" failures="1" errors="0" time="0.014">
<testsuite name="grader judge" tests="2" failures="1" errors="0" time="0.014" skipped="0" timestamp="2027-01-08T23:17:19+00:00">
<properties>
<property name="note" value="the submissions ran without a sandbox"/>
<property name="note" value="only cases that match near ran, so the scores are partial"/>
<property name="score of ana" value="30 / 60"/>
<property name="score of bo" value="0 / 60"/>
</properties>
<testcase classname="grader.ana" name="ana: several/near" time="0.000"/>
<testcase classname="grader.bo" name="bo: several/near" time="0.014" file="cases/several/near.yaml"><failure type="malformed" message="WA: the output has 'Solving' where 'YES' should be">the output has 'Solving' where 'YES' should be

To see this run in full: grader show --cases cases submissions/ana/../bo several/near</failure></testcase>
</testsuite>
</testsuites>

<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/rekindle/Rekindle">
    <file preprocess="xml-stripblanks">account-list.ui</file>
    <file preprocess="xml-stripblanks">checkup-dialog.ui</file>
    <file preprocess="xml-stripblanks">composer.ui</file>
    <file preprocess="xml-stripblanks">draft-bar.ui</file>
    <file preprocess="xml-stripblanks">gear-list.ui</file>
    <file preprocess="xml-stripblanks">hook-list.ui</file>
    <file preprocess="xml-stripblanks">job-dialog.ui</file>
    <file preprocess="xml-stripblanks">job-part.ui</file>
    <file preprocess="xml-stripblanks">log-dialog.ui</file>
    <file preprocess="xml-stripblanks">pause-popover.ui</file>
    <file preprocess="xml-stripblanks">ping-dialog.ui</file>
    <file preprocess="xml-stripblanks">preferences.ui</file>
    <file preprocess="xml-stripblanks">queue-page.ui</file>
    <file preprocess="xml-stripblanks">quota-card.ui</file>
    <file preprocess="xml-stripblanks">report.ui</file>
    <file preprocess="xml-stripblanks">row.ui</file>
    <file preprocess="xml-stripblanks">rule-popover.ui</file>
    <file preprocess="xml-stripblanks">schedule-page.ui</file>
    <file preprocess="xml-stripblanks">section.ui</file>
    <file preprocess="xml-stripblanks">session-picker.ui</file>
    <file preprocess="xml-stripblanks">keys-dialog.ui</file>
    <file preprocess="xml-stripblanks">strip.ui</file>
    <file preprocess="xml-stripblanks">suggest-bar.ui</file>
    <file preprocess="xml-stripblanks">suggest-dialog.ui</file>
    <file preprocess="xml-stripblanks">terms-form.ui</file>
    <file preprocess="xml-stripblanks">today-page.ui</file>
    <file preprocess="xml-stripblanks">welcome-page.ui</file>
    <file preprocess="xml-stripblanks">main-window.ui</file>
    <file>style.css</file>
    <file alias="icons/scalable/apps/io.github.rekindle.Rekindle.svg">scalable/apps/io.github.rekindle.Rekindle.svg</file>
  </gresource>
</gresources>

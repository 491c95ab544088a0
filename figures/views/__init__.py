"""What each tab shows, as a pure function of a Study. The pages and the report both draw these."""

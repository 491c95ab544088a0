"""What each tab shows, as blocks; and the pages that hold the tabs."""

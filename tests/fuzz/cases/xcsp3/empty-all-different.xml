<instance><variables/><constraints><allDifferent/></constraints></instance>
